"""What happens when a model's call gives nothing that may be stored: the turn stays open."""

from datetime import timedelta
from uuid import UUID

from django.db.models import F, QuerySet

from games import record
from games.models import Status, Task
from games.record import Job, Move
from games.rules.failures import Failure
from providers import patience
from providers.errors import NEEDS_A_PERSON
from rogue_common import database_time


def leaves_open(job: Job, move: Move) -> bool:
    """A refusal stands, since asking again would press the model to comply."""
    if move.failure in (Failure.CUT_SHORT, Failure.UNREADABLE):
        return job.task.session.has_live_players and job.game.is_decisive(job.request)
    return move.failure == Failure.DOWN


def next_wait(job: Job, move: Move) -> timedelta | None:
    """Until the model is asked again, or None if the game can wait no longer."""
    task, session = job.task, job.task.session
    seconds = patience.wait_after(task.stalls)
    # Players are given the time to fetch someone who can mend a key.
    if seconds is None or (move.fallback in NEEDS_A_PERSON and not session.has_live_players):
        return None
    wait = timedelta(seconds=seconds)
    # The table can see whose turn it is, and only a model's turn could outlast its deadline.
    if job.game.hides_holders and job.request.audience and session.timed:
        deadline = task.opened_at + timedelta(seconds=job.request.seconds)
        if database_time.now() + wait >= deadline:
            return None
    return wait


def put_off(job: Job, move: Move) -> None:
    """Ask again later, or abandon the game. Neither uses up the task's takeovers."""
    with record.locked(job.task.session_id) as session:
        # Its person may have come back, or the request have closed, during the call.
        task = session.tasks.filter(pk=job.task.pk, seat__model__isnull=False, held__isnull=True)
        if wait := next_wait(job, move):
            task.update(
                due_at=database_time.now() + wait,
                attempts=0,
                stalls=F("stalls") + 1,
                reasks=(move.reasks or 0) + (move.failure != Failure.DOWN),
            )
        elif task.exists():
            record.end(session, Status.ABANDONED, move.fallback)


def try_again(session_id: UUID) -> None:
    """Ask now, and begin the waits afresh. A task that has been taken up is being asked already."""
    resting = stalled().filter(session=session_id, attempts=0)
    resting.update(due_at=database_time.now(), stalls=1)


def stalled() -> QuerySet[Task]:
    return Task.objects.filter(stalls__gt=0)
