"""Pages about stored games. Each game brings its own play.html and replay.html."""

from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games import access
from games.models import Seat, Session, Verdict
from games.pages.spoilers import guess_at, note_guess
from games.rules.turns import SPECTATOR
from games.setups import setups, tables
from games.tables import watch_pages
from games.viewing import frames_for
from games.visitors import VISITOR

GAMES_PER_PAGE = 20


@require_safe
@never_cache
def game(request: HttpRequest, session_id: UUID) -> HttpResponse:
    seat = get_object_or_404(_seats_of(request), session=session_id)
    return _render(request, seat.session, seat.name, "play.html")


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def replay(request: HttpRequest, token: str) -> HttpResponse:
    session = get_object_or_404(Session.objects.exclude(revealed_at=None), share_token=token)
    access.check_replay(session, request.session.get(VISITOR, ""))
    if session.game in tables():
        return watch_pages.replay(request, session)
    if request.method == "POST":
        note_guess(request, session, request.POST.get("guess", ""))
        return redirect("replay", token)
    return _render(request, session, SPECTATOR, "replay.html", guess=guess_at(request, session))


@require_safe
@never_cache
def my_games(request: HttpRequest) -> HttpResponse:
    verdicts = Verdict.objects.filter(session=OuterRef("session"), seat=OuterRef("name"))
    seats = (
        _seats_of(request)
        # A seat that judged several others was right only if it was right about them all.
        .annotate(correct=Subquery(verdicts.order_by("correct").values("correct")[:1]))
        .order_by("-session__created_at", "-pk")
    )
    page = Paginator(seats, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(seat.session, _title(seat.session), seat.correct) for seat in page]
    return render(request, "games/my_games.html", {"page": page, "rows": rows})


def _seats_of(request: HttpRequest) -> QuerySet[Seat]:
    seats = access.seats_of(request.session.get(VISITOR, ""))
    return seats.select_related("session__scenario_version")


def _title(session: Session) -> str:
    if session.scenario_version:
        return session.scenario_version.case.title
    setup = setups().get(session.game)
    return str(setup.title) if setup else session.game.capitalize()


def _render(
    request: HttpRequest, session: Session, viewer: str, template: str, **more: str
) -> HttpResponse:
    context = {"session": session, "seat": viewer, "frames": frames_for(session, viewer), **more}
    return render(request, f"games/{session.game}/{template}", context)
