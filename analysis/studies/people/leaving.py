"""What becomes of an enrolment when its person leaves their table, or data is deleted."""

from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Standing, StudyGame
from games.models import Origin, Seat, Session
from providers.models import LanguageModel


def note_leaving(session: Session, seat: Seat, early: bool, **signal: Any) -> LanguageModel | None:
    """Receives `seat_leaving`. The stand-in is the first of its condition's models."""
    if session.origin != Origin.ENROLLED:
        return None
    if early:
        theirs = session.enrolments.filter(visitor=seat.visitor, settled="")
        theirs.update(settled=Standing.DROPPED_OUT)
    # Late, or every command would load all that plays a study.
    from analysis.studies import control

    # An amendment may have dropped its condition.
    with suppress(CannotRun, KeyError, StudyGame.DoesNotExist):
        game = StudyGame.objects.get(session=session)
        return control.design_of(game.study).pools_in(game.condition)[0][0]
    return None


def keep_pay(sessions: list[UUID], expired: bool) -> None:
    """Someone at the table, or the case's maker, can have a game deleted but not others' pay."""
    sharing = Enrolment.objects.filter(session__in=sessions)
    if expired:
        # Whoever withdrew is kept no longer than the game.
        agreed = Seat.objects.filter(session__in=sessions).exclude(consent=None)
        sharing = sharing.filter(session__timed=True, visitor__in=agreed.values("visitor"))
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
