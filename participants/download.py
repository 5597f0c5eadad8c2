"""A person's own copy of their data. Each game is what their seat was shown, and no more."""

from typing import Any

from django.utils import timezone

from games.models import Progress, Seat, Status
from games.viewing import frames_for
from participants import signals
from participants.models import Consent
from scenarios.models import Scenario


def data_of(visitor: str) -> dict[str, Any]:
    answers = Consent.objects.filter(visitor=visitor).select_related("form").order_by("pk")
    seats = Seat.objects.filter(visitor=visitor).select_related("session")
    cases = Scenario.objects.filter(maker=visitor).order_by("pk")
    progress = Progress.objects.filter(visitor=visitor)
    data = {
        "downloaded_at": timezone.now(),
        "consent": [_answer(each) for each in answers],
        "games": [_game(seat) for seat in seats.order_by("session__created_at")],
        # Without their briefs, which are a secret from the maker too.
        "cases": list(cases.values("title", "situation", "language", "created_at")),
        "progress": list(progress.values("counted_through", "streak", "best_streak", "ladder")),
    }
    replies: list[tuple[Any, Any]] = signals.collecting.send(Consent, visitor=visitor)
    for _, more in replies:
        data |= more
    return data


def _answer(consent: Consent) -> dict[str, Any]:
    form = consent.form
    return {
        "answer": consent.answer,
        "at": consent.created_at,
        "form": {name: getattr(form, name) for name in ("version", "title", "summary", "text")},
    }


def _game(seat: Seat) -> dict[str, Any]:
    session = seat.session
    facts = ("id", "game", "language", "status", "created_at", "ended_at")
    theirs = {} if seat.left_at_turn is None else {"status": Status.ABANDONED, "ended_at": None}
    return {
        **{name: getattr(session, name) for name in facts},
        **theirs,
        "your_seat": seat.name,
        "consent_version": seat.consent,
        # Each holds a copy of this game's first turns, and is deleted with it.
        "replays_by_models": session.branches.count(),
        "turns": frames_for(session, seat.name, seat.left_at_turn),
    }
