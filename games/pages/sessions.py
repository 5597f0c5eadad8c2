"""Pages about stored games. Each game brings its own play.html and replay.html."""

from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games import access
from games.daily import attempts
from games.models import Seat, Session
from games.pages.spoilers import guess_at, note_guess
from games.results import result_of
from games.rules.turns import SPECTATOR
from games.setups import tables, title_of
from games.tables import watch_pages
from games.viewing import frames_for
from games.visitors import VISITOR

GAMES_PER_PAGE = 20


@require_safe
@never_cache
def game(request: HttpRequest, session_id: UUID) -> HttpResponse:
    if not (seat := _seats_of(request).filter(session=session_id).first()):
        left = Seat.objects.exclude(left_at_turn=None).exclude(visitor="")
        get_object_or_404(left, session=session_id, visitor=request.session.get(VISITOR, ""))
        return redirect("study-ending", session_id)
    return _render(request, seat.session, seat.name, "play.html")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def replay(request: HttpRequest, token: str) -> HttpResponse:
    session = get_object_or_404(Session.objects.exclude(revealed_at=None), share_token=token)
    access.check_replay(session, request.session.get(VISITOR, ""))
    if session.game in tables():
        return watch_pages.replay(request, session)
    if case := attempts.at_stake_in(session, request.session.get(VISITOR, "")):
        return render(request, "games/daily/play_first.html", {"case": case})
    if request.method == "POST":
        note_guess(request, session, request.POST.get("guess", ""))
        return redirect("replay", token)
    return _render(request, session, SPECTATOR, "replay.html", guess=guess_at(request, session))


@require_safe
@never_cache
def my_games(request: HttpRequest) -> HttpResponse:
    seats = _seats_of(request).order_by("-session__created_at", "-pk")
    page = Paginator(seats, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(s.session, _title(s.session), result_of(s.session, s.name)) for s in page]
    return render(request, "games/my_games.html", {"page": page, "rows": rows})


def _seats_of(request: HttpRequest) -> QuerySet[Seat]:
    seats = access.seats_of(request.session.get(VISITOR, ""))
    return seats.select_related("session__scenario_version")


def _title(session: Session) -> str:
    if session.scenario_version:
        return session.scenario_version.case.title
    return title_of(session.game)


def _render(
    request: HttpRequest, session: Session, viewer: str, template: str, **more: str
) -> HttpResponse:
    context = {"session": session, "seat": viewer, "frames": frames_for(session, viewer), **more}
    return render(request, f"games/{session.game}/{template}", context)
