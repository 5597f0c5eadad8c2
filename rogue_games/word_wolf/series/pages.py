from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import access
from games.models import Series, Status
from games.visitors import VISITOR
from rogue_games.word_wolf.series.history import history

WAIT_SECONDS = 2


@require_safe
@never_cache
def series(request: HttpRequest, series_id: UUID) -> HttpResponse:
    series, is_player = _open(request, series_id)
    return render(request, "games/series/series.html", history(series) | {"is_player": is_player})


@require_safe
@never_cache
def game_after(request: HttpRequest, series_id: UUID, index: int) -> HttpResponse:
    """On to the next game, by way of a wait while the models write their lessons."""
    series, is_player = _open(request, series_id)
    # Asked first: once this game has ended, the next one is there or never will be.
    game = get_object_or_404(series.games.select_related("session"), index=index)
    if following := series.games.filter(index=index + 1).first():
        return redirect("game" if is_player else "watch-game", following.session_id)
    if game.session.status != Status.PLAYING:
        return redirect(series)
    response = render(request, "games/series/waiting.html", {"series": series})
    response["Refresh"] = WAIT_SECONDS
    return response


def _open(request: HttpRequest, series_id: UUID) -> tuple[Series, bool]:
    series = get_object_or_404(Series, pk=series_id)
    return series, access.check_series(series, request.session.get(VISITOR, ""))
