"""A game's front page: how to play under the chosen options, and the three ways to begin."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods

from games import access, rate_limits
from games.models import Origin, Seat, Session, Status
from games.pages import resuming
from games.refusals import status_of, worded
from games.rules.refusal import Refusal
from games.setup import Setup
from games.setups import tables
from games.tables import lobbies
from games.visitors import visitor_of
from providers.selection import default_model

# Models play on whether or not anyone stays to watch.
MOST_SHOWS_AT_ONCE = 2


@require_http_methods(["GET", "HEAD", "POST"])
def play(request: HttpRequest, game: str) -> HttpResponse:
    setup = tables().get(game)
    if setup is None:
        raise Http404
    given = request.POST if request.method == "POST" else request.GET
    chosen = request.method == "POST" or "chosen" in given
    form = setup.options_form(given if chosen else None)
    model = default_model()
    context: dict[str, Any] = {
        "setup": setup,
        "game": game,
        "form": form,
        "is_small": model.is_small,
    }
    status = 200
    try:
        options = form.cleaned_data if form.is_valid() else setup.read_options({})
        context["rules"] = setup.settings(options, Session(language=get_language()), model)
        if request.method == "POST" and form.is_valid():
            return _begin(request, setup, options)
    except Refusal as refusal:
        context["refusal"] = worded(refusal)
        status = status_of(refusal)
    return render(
        request, "games/tables/start.html", context, status=status if request.POST else 200
    )


def _begin(request: HttpRequest, setup: Setup, options: Mapping[str, Any]) -> HttpResponse:
    visitor, language, public = visitor_of(request), get_language(), "public" in request.POST
    rate_limits.count_start(address=request.META["REMOTE_ADDR"], visitor=visitor)
    match request.POST.get("with"):
        case "friends":
            lobby = lobbies.open_lobby(setup, options, language)
            lobbies.join(lobby, visitor, agreed_to_be_watched=public)
            return redirect(lobby)
        case "nobody":
            return redirect("watch-game", _show(setup, options, language, visitor).pk)
        case _:
            if offer := resuming.offer(request, Q(session__game=setup.rules.name)):
                return offer
            session = Session(language=language, public=public)
            return redirect(setup.start(options, [Seat.for_person(visitor)], session))


def _show(setup: Setup, options: Mapping[str, Any], language: str, sponsor: str) -> Session:
    shows = access.public_games().filter(origin=Origin.MODELS, status=Status.PLAYING)
    running = list(shows.filter(game=setup.rules.name)[:MOST_SHOWS_AT_ONCE])
    if len(running) == MOST_SHOWS_AT_ONCE:
        return running[0]
    session = Session(origin=Origin.MODELS, language=language, public=True)
    session.sponsor = sponsor
    return setup.start(options, [], session)
