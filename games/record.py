"""Writes what happens in a game. Every change is one transaction under the session's row lock."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games import held_moves, replaying, reply_times
from games.models import Seat, Session, Status, Task, Turn, Verdict
from games.rules import turns
from games.rules.failures import Failure
from games.rules.game import Game
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Request
from games.signals import session_ended
from games.unblinding import names_itself
from providers.models import LanguageModel
from rogue_common import database_time

LEASE = timedelta(seconds=15)
# How long a game with no deadlines waits for its player.
PATIENCE = timedelta(hours=24)


@dataclass(frozen=True)
class Job:
    """A task that this process holds the lease on, with the game as it then stood."""

    task: Task
    game: Game

    @property
    def request(self) -> Request:
        return self.game.open[self.task.key]


@dataclass(frozen=True)
class Move:
    """What is to be played for a seat. No action means the request's fallback."""

    action: Action | None
    fallback: str = ""
    call_id: int | None = None
    # How many unusable replies came before that call's. None if no model was asked.
    reasks: int | None = None
    # For a move that was held: the id of a person's act, and how soon the move was ready.
    act_id: str = ""
    ready_seconds: float | None = None

    @property
    def failure(self) -> Failure | None:
        return Failure.of(self.fallback, called=self.reasks is not None)


@dataclass(frozen=True)
class Snapshot:
    """A running game as it is stored. It holds every secret, so it never leaves the process."""

    session: Session
    game: Game
    seats: Mapping[str, Seat]
    tasks: Sequence[Task]


@dataclass(frozen=True)
class Change:
    """What a transaction did to a game."""

    # The model turns that it opened, which are leased to the caller.
    jobs: Sequence[Job] = ()
    # If it only added turns: how many there were before, and the game that it left.
    turns_before: int = 0
    snapshot: Snapshot | None = None


@contextmanager
def locked(session_id: UUID) -> Iterator[Session]:
    with transaction.atomic():
        yield Session.objects.select_for_update().get(pk=session_id)


def act(seat: Seat, raw: Action, act_id: str, key: str | None = None) -> Change:
    """A person's or a program's action. One that is repeated has no second effect."""
    with locked(seat.session_id) as session:
        if Turn.objects.filter(session=session, seat=seat.name, act_id=act_id).exists():
            return Change()
        if session.status != Status.PLAYING:
            raise Refusal("game_over", _("This game is over, and its result is final."))
        if session.leaving_is_final and session.seats.get(pk=seat.pk).model_id:
            raise Refusal("out_of_turn", _("You cannot do that now."))
        game = replaying.current(session)
        request = game.request_for(seat.name, raw, key)
        action = game.read(request, raw, "person")
        if session.timed:
            missing = session.seats.filter(pk=seat.pk, missed_in_a_row__gt=0)
            missing.update(missed_in_a_row=0, model=None)
        if held_moves.applies(session, request):
            _hold_act(session, game, request, Move(action, act_id=act_id))
            return Change()
        action = reply_times.timed(session, request, action)
        return append(session, game.play(request, action), game, act_id=act_id)


def land(task: Task, move: Move, until: datetime) -> Change:
    """Play a held move. A task that fell due early, as when its person left, waits on."""
    if until <= database_time.now():
        return settle(task, move)
    Task.objects.filter(pk=task.pk).update(due_at=until, attempts=0)
    return Change()


def settle(task: Task, move: Move) -> Change:
    """Play a move, unless its request has closed in the meantime."""
    with locked(task.session_id) as session:
        if session.status != Status.PLAYING:
            return Change()
        game = replaying.current(session)
        request = game.open.get(task.key)
        if request is None:
            return Change()
        action = move.action or request.fallback
        if action is None:
            end(session, Status.ABANDONED, move.fallback)
            return Change()
        action = reply_times.timed(session, request, action, move.call_id)
        after = game.play(request, action, move.fallback)
        said = after.turns[len(game.turns)]
        source = {
            "call_id": move.call_id,
            "reasks": move.reasks,
            "act_id": move.act_id,
            "ready_seconds": move.ready_seconds,
        }
        decides = session.has_live_players and game.is_decisive(request)
        if move.failure == Failure.REFUSED and decides:
            # The refusal is kept, and nothing that would follow from it: nobody wins by it.
            _store(session, [said], len(game.turns), source)
            end(session, Status.ABANDONED, move.fallback)
            return Change()
        if move.call_id and said.kind not in game.out_of_game and names_itself(said.text):
            Session.objects.filter(pk=session.pk).update(unblinded=True)
        return append(session, after, game, **source)


def append(session: Session, game: Game, before: Game | None = None, **source: object) -> Change:
    """Store the turns that the game did not have `before`; the first of them came from `source`."""
    stored = len(before.turns) if before else 0
    _store(session, game.turns[stored:], stored, source)
    replaying.keep(session, game)
    if reveals := game.revealed and not session.revealed_at:
        _reveal(session, game)
    if game.over:
        end(session, Status.FINISHED)
    elif len(game.turns) > game.most_turns:
        end(session, Status.ABANDONED, "too_long")
    else:
        jobs, snapshot = _open_tasks(session, game, before)
        # A reveal's frame says who sat where, which only the database knows.
        return Change(jobs) if reveals else Change(jobs, stored, snapshot)
    return Change()


def end(session: Session, status: Status, cause: str = "") -> None:
    # Once the result is out, a game that goes no further has still been played.
    if session.revealed_at:
        status = Status.FINISHED
    session.status, session.ended_at = status, timezone.now()
    session.outcome = session.outcome or cause
    session.save(update_fields=["status", "ended_at", "outcome"])
    session.tasks.all().delete()
    replaying.forget(session)
    session_ended.send(Session, session=session, cause=cause)


def abandon(session_id: UUID, cause: str) -> None:
    """Stop the game, if it is still being played."""
    with locked(session_id) as session:
        if session.status == Status.PLAYING:
            end(session, Status.ABANDONED, cause)


def _hold_act(session: Session, game: Game, request: Request, move: Move) -> None:
    task = session.tasks.get(key=request.key)
    if task.held is None:
        held_moves.hold(session, game, task, move)
    elif task.held.get("act_id") != move.act_id:
        raise Refusal("out_of_turn", _("You cannot do that now."))


def _store(
    session: Session, new: Sequence[turns.Turn], start: int, source: Mapping[str, object]
) -> None:
    Turn.objects.bulk_create(
        Turn(session=session, position=at, **asdict(turn), **(source if at == start else {}))
        for at, turn in enumerate(new, start)
    )


def _reveal(session: Session, game: Game) -> None:
    result = game.result()
    session.revealed_at, session.outcome = timezone.now(), result.outcome
    session.spoiled = session.spoiled or session.has_known_answer()
    session.save(update_fields=["revealed_at", "outcome", "spoiled"])
    for seat, role in result.roles.items():
        session.seats.filter(name=seat).update(role=role)
    Verdict.objects.bulk_create(Verdict(session=session, **asdict(v)) for v in result.verdicts)


def _open_tasks(session: Session, game: Game, before: Game | None) -> tuple[list[Job], Snapshot]:
    """Keep one task for each request that is waited for. New model work is leased to the caller."""
    awaited = game.awaited
    closed, known = Task.objects.filter(session_id=session.pk), {}
    if before and before.awaited.keys() & awaited.keys():
        known = {task.key: task for task in closed.filter(key__in=awaited)}
        closed = closed.exclude(key__in=awaited)
    closed.delete()
    seats = {seat.name: seat for seat in Seat.objects.filter(session=session).order_by()}
    now, new = database_time.now(), []
    for key, request in awaited.items():
        if key not in known:
            seat = seats[request.seat]
            due = _due(now, session, seat, request)
            new.append(Task(session=session, seat=seat, key=key, opened_at=now, due_at=due))
    tasks = [*(known[key] for key in awaited if key in known), *Task.objects.bulk_create(new)]
    jobs = [Job(task, game) for task in new if task.seat.model_id]
    _load_models([job.task.seat for job in jobs])
    return jobs, Snapshot(session, game, seats, tasks)


def _load_models(seats: Sequence[Seat]) -> None:
    """A job runs on the event loop, which may not query."""
    if seats:
        with_endpoints = LanguageModel.objects.select_related("endpoint")
        models = with_endpoints.order_by().in_bulk({seat.model_id for seat in seats})
        for seat in seats:
            seat.model = models[seat.model_id]


def _due(now: datetime, session: Session, seat: Seat, request: Request) -> datetime:
    if seat.model_id:
        return now + LEASE
    return now + (timedelta(seconds=request.seconds) if session.timed else PATIENCE)
