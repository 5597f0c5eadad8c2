"""Who has agreed to research, and which games that lets in."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest

from games.models import Holder, Origin, Seat, Session
from games.models.session import SessionQuerySet
from games.signals import consent_barred
from participants import signals, tombstones
from participants.models import Answer, Consent, ConsentForm, Policy, Wish
from scenarios.models import Scenario

# A player's case holds its maker's ideas, so these games on it need the maker's consent too.
FROM_THE_PUBLIC = (Origin.WEB, Origin.PROGRAM)


def is_barred(visitor: str, request: HttpRequest | None = None) -> bool:
    """Whether consent is neither asked nor recorded here."""
    replies = consent_barred.send(Consent, visitor=visitor, request=request)
    return any(reply for _, reply in replies) or not Policy.get().asks_consent


def standing(visitor: str) -> Consent | None:
    """The latest answer, unless the form that it answered has a newer version."""
    latest = Consent.objects.filter(visitor=visitor).select_related("form").first()
    if latest and latest.form == ConsentForm.objects.in_force(latest.form.language):
        return latest
    return None


def accepted_version(visitor: str) -> int | None:
    given = standing(visitor) if visitor else None
    if given and given.answer == Answer.AGREED and not is_barred(visitor):
        return given.form.version
    return None


def record(visitor: str, form: ConsentForm, answer: Answer) -> None:
    """It holds for games begun from now on."""
    latest = Consent.objects.filter(visitor=visitor).values_list("form", "answer").first()
    if latest != (form.pk, answer):
        Consent.objects.create(visitor=visitor, form=form, answer=answer)


def can_withdraw(visitor: str) -> bool:
    answers = Consent.objects.filter(visitor=visitor).exclude(answer=Answer.DECLINED)
    return answers.values_list("answer", flat=True).first() == Answer.AGREED


@transaction.atomic
def withdraw(visitor: str) -> None:
    """Take every game of theirs out of research, for good."""
    if not (latest := Consent.objects.filter(visitor=visitor).first()):
        return
    form = ConsentForm.objects.in_force(latest.form.language) or latest.form
    record(visitor, form, Answer.WITHDRAWN)
    on_their_cases = Q(
        scenario_version__scenario__maker=visitor,
        scenario_version__scenario__listed=False,
        origin__in=FROM_THE_PUBLIC,
    )
    theirs, others = Session.objects.of_visitor(visitor), Session.objects.filter(on_their_cases)
    were_in = [*theirs.for_research(), *others.for_research()]
    tombstones.record(Wish.WITHDRAWN, visitor, (game.pk for game in were_in))
    take_out(theirs, visitor)
    others.withdraw()


def take_out(games: SessionQuerySet, visitor: str = "") -> None:
    signals.withdrawing.send(Session, sessions=games)
    games.withdraw()
    if visitor:
        Seat.objects.filter(session__in=games, visitor=visitor).update(consent=None)
        Scenario.objects.filter(maker=visitor, design=None).update(maker_declined=True)


def mark_game(session: Session, seats: Mapping[str, Seat], **signal: Any) -> None:
    """Receives `session_starting`."""
    people = [seat for seat in seats.values() if seat.holder == Holder.PERSON]
    for seat in people:
        seat.consent = accepted_version(seat.visitor)
    session.consented &= all(seat.consent for seat in people)
