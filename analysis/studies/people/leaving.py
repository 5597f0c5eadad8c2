"""What becomes of an enrolment when its person leaves their table, or someone deletes their data."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Standing, Study
from games.models import Origin, Seat, Session
from providers.models import LanguageModel


def note_leaving(session: Session, seat: Seat, early: bool, **signal: Any) -> LanguageModel | None:
    """Receives `seat_leaving`. The stand-in is one of the study's own models."""
    if session.origin != Origin.ENROLLED:
        return None
    if early:
        theirs = session.enrolments.filter(visitor=seat.visitor, settled="")
        theirs.update(settled=Standing.DROPPED_OUT)
    # Late, or every command would load all that plays a study.
    from analysis.studies import control

    with suppress(CannotRun, Study.DoesNotExist):
        return control.design_of(Study.objects.get(games__session=session)).pools[0][0]
    return None


def keep_pay(sessions: list[UUID]) -> None:
    """One person's deletion takes a shared game with it, but not what the others are owed."""
    sharing = Enrolment.objects.filter(session__in=sessions, session__timed=True)
    for each in sharing.select_related("study", "session"):
        each.settled = Standing.INTERRUPTED if each.standing == Standing.PLAYING else each.standing
        if each.settled == Standing.FINISHED and not each.kept_code:
            each.kept_code, each.kept_url = each.code, each.study.people.return_url
        each.session = each.place = None
        each.save()


def forget(visitor: str, **signal: Any) -> None:
    """Receives `forgetting`."""
    Enrolment.objects.filter(visitor=visitor).delete()


def expire(before: datetime, **signal: Any) -> None:
    """Receives `expiring`. An enrolment that has a game goes when the game does."""
    Enrolment.objects.filter(session=None, created_at__lt=before).delete()
