"""Other people's tables: live, or played back from any point of view."""

from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from games import access
from games.models import Holder, Session, Status
from games.rules.turns import ALL_SEEING, SPECTATOR, sees
from games.setups import tables
from games.viewing import frames_for
from games.visitors import VISITOR

GAMES_PER_PAGE = 20


@require_safe
def watch(request: HttpRequest) -> HttpResponse:
    access.check_watching()
    public = access.public_games().filter(game__in=tables())
    if (game := request.GET.get("game")) in tables():
        public = public.filter(game=game)
    live = public.filter(status=Status.PLAYING, revealed_at=None)[:GAMES_PER_PAGE]
    people = Count("seats", filter=~Q(seats__holder=Holder.MODEL))
    over = public.exclude(revealed_at=None).annotate(people=people).order_by("-created_at")
    over = over.prefetch_related("seats__model")
    page = Paginator(over, GAMES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "tables": tables(),
        "game": game,
        "live": [(session, tables()[session.game]) for session in live],
        "over": list(map(_row, page)),
        "page": page,
    }
    return render(request, "games/tables/watch.html", context)


def _row(session: Session) -> dict[str, Any]:
    """Of a revealed game, whose words and players are no secret any more."""
    setup = tables()[session.game]
    seats = session.seats.all()
    return {
        "session": session,
        "title": setup.title,
        "billing": setup.billing(session.settings),
        "models": sorted({seat.model.name for seat in seats if seat.model}),
    }


@require_safe
def watch_game(request: HttpRequest, session_id: UUID) -> HttpResponse:
    begun = Session.objects.filter(game__in=tables()).exclude(status=Status.WAITING)
    session = get_object_or_404(begun, pk=session_id)
    access.check_watching(session)
    if session.revealed_at:
        return redirect("replay", session.share_token)
    context = {"session": session, "seat": SPECTATOR, "way_back": _way_back(request, session)}
    return render(request, f"games/{session.game}/play.html", context)


def replay(request: HttpRequest, session: Session) -> HttpResponse:
    context = {"session": session, "seats": session.seats.all(), "is_replay": True}
    context["way_back"] = _way_back(request, session)
    return render(request, f"games/{session.game}/play.html", context)


def _way_back(request: HttpRequest, session: Session) -> str:
    """To one's own game, or to the list only if this game is on it."""
    if access.seats_of(request.session.get(VISITOR, "")).filter(session=session).exists():
        return session.get_absolute_url()
    return reverse("watch" if session.public and access.may_watch() else "home")


@require_safe
def replay_frames(request: HttpRequest, token: str) -> JsonResponse:
    """One viewer's frames, each with its place in the whole game, which is no secret any more."""
    revealed = Session.objects.filter(game__in=tables()).exclude(revealed_at=None)
    session = get_object_or_404(revealed, share_token=token)
    access.check_replay(session, request.session.get(VISITOR, ""))
    viewer = request.GET.get("view", ALL_SEEING)
    if viewer not in (ALL_SEEING, SPECTATOR, *session.seats.values_list("name", flat=True)):
        raise Http404
    frames = frames_for(session, viewer)
    places = (
        at for at, t in enumerate(session.history()) if viewer == ALL_SEEING or sees(viewer, t)
    )
    placed = [frame | {"position": at} for frame, at in zip(frames, places, strict=False)]
    return JsonResponse({"frames": placed})
