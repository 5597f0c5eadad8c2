"""What happens when a person's time runs out, and when they come back."""

from games import record, stalls
from games.models import Holder, Seat, Session, Status, Task
from games.record import Change, Job, Move
from games.results import result_of
from games.signals import seat_leaving
from providers.selection import default_model
from rogue_common import database_time

MISSES_BEFORE_STAND_IN = 2


def time_out(job: Job) -> Change:
    with record.locked(job.task.session_id) as session:
        if not session.tasks.filter(pk=job.task.pk, held__isnull=True).exists():
            return Change()
        if not session.timed:
            _give_up(session, job.task.seat, "idle")
            return Change()
        seat = session.seats.get(pk=job.task.seat_id)
        seat.missed_in_a_row += 1
        seat.save(update_fields=["missed_in_a_row"])
        if seat.missed_in_a_row < MISSES_BEFORE_STAND_IN and job.request.fallback:
            return record.settle(job.task, Move(None, "timeout"))
        _give_up(session, seat)
        return Change()


def leave(seat: Seat) -> None:
    with record.locked(seat.session_id) as session:
        if session.status == Status.PLAYING:
            _give_up(session, seat)


def come_back(seat: Seat) -> None:
    if Seat.objects.filter(pk=seat.pk, model__isnull=False).update(model=None, missed_in_a_row=0):
        # Its stand-in's next try would otherwise be the person's deadline.
        stalls.stalled().filter(seat=seat).update(
            stalls=0, due_at=database_time.now() + record.LEASE
        )


def _give_up(session: Session, seat: Seat, cause: str = "left") -> None:
    """A model stands in, unless nobody is left to play for."""
    present = session.seats.exclude(holder=Holder.MODEL).filter(model=None).exclude(pk=seat.pk)
    is_out = _is_out(session, seat)
    early = not (is_out or session.revealed_at)
    if early and session.leaving_is_final:
        first_time = Seat.objects.filter(pk=seat.pk, left_at_turn=None)
        first_time.update(left_at_turn=session.turns.count())
    replies = seat_leaving.send(Seat, session=session, seat=seat, early=early)
    # Dropping the games of those who lose and leave would tilt every figure towards winners.
    if not present.exists() and not is_out:
        record.end(session, Status.ABANDONED, cause)
        return
    now = database_time.now()
    stand_in = next((model for _, model in replies if model), None) or default_model()
    Seat.objects.filter(pk=seat.pk).update(model=stand_in, replaced_at=now)
    Task.objects.filter(seat=seat).update(due_at=now, attempts=0)


def _is_out(session: Session, seat: Seat) -> bool:
    """Whether its result is settled while the others' are not."""
    return not session.revealed_at and result_of(session, seat.name) is not None
