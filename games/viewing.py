"""A viewer's picture of a stored game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from games import replaying
from games.models import Session, Status, Task
from games.record import Snapshot
from games.results import result_in
from games.rules.frames import Frame, turn_frame, waiting_frame, watched
from games.rules.turns import Seen, view
from providers.errors import Kind
from rogue_common import database_time

_OF_A_CALL = frozenset(Kind)


@dataclass(frozen=True)
class Picture:
    frames: list[Frame]
    state: Frame
    # How many turns the game had, whether or not the viewer sees them. It is never sent.
    turns: int
    # The open requests whose text the viewer may watch being written, and their seats.
    streams: dict[str, str] = field(default_factory=dict)


def frames_for(session: Session, viewer: str, turns: int | None = None) -> list[Frame]:
    """Of so many of the game's first turns, or of all."""
    return _frames(session, view(session.history()[:turns], viewer), viewer)


def picture(session_id: UUID, viewer: str, sent: int = 0) -> Picture:
    """Without the first `sent` frames, which the viewer has."""
    session = Session.objects.get(pk=session_id)
    if session.status == Status.PLAYING:
        game, seats = replaying.current(session), {seat.name: seat for seat in session.seats.all()}
        return picture_of(Snapshot(session, game, seats, list(session.tasks.all())), viewer, sent)
    turns = session.history()
    if session.leaving_is_final and session.seats.filter(name=viewer, left_at_turn__isnull=False):
        return _after_leaving(len(turns))
    failed = session.status == Status.ABANDONED and session.outcome in _OF_A_CALL
    state: Frame = {"type": "state", "status": session.status, "busy": [], "requests": []}
    state |= {"outcome": session.outcome, "failed": failed}
    return Picture(_frames(session, view(turns, viewer), viewer, sent), state, len(turns))


def picture_of(snapshot: Snapshot, viewer: str, sent: int) -> Picture:
    """It reads the database only if the reveal is among the frames that are still to be sent."""
    session, game, seat = snapshot.session, snapshot.game, snapshot.seats.get(viewer)
    if seat and seat.left_at_turn is not None:
        return _after_leaving(len(game.turns))
    status = Status.FINISHED if game.over else session.status
    state: Frame = {"type": "state", "status": status, **waiting_frame(game, viewer)}
    state["stalled"] = None if game.hides_holders else any(task.stalls for task in snapshot.tasks)
    own_tasks = [task for task in snapshot.tasks if seat and task.seat_id == seat.pk]
    seconds_left = _seconds_left(own_tasks) if session.timed else {}
    for request in state["requests"]:
        request["seconds_left"] = seconds_left.get(request["key"])
    if any(request.masked and request.seat == viewer for request in game.open.values()):
        state |= _held(own_tasks)
    if seat and seat.model_id:
        state |= {"replaced": True, "requests": []}
    streams = {request.key: request.seat for request in watched(game, viewer) if request.stream}
    seen = view(game.turns, viewer)
    if not session.revealed_at and (result := result_in(session, seen, viewer)):
        state["result"] = result
    return Picture(_frames(session, seen, viewer, sent), state, len(game.turns), streams)


def _after_leaving(turns: int) -> Picture:
    """The same whether or not the game went on."""
    state: Frame = {"type": "state", "status": Status.ABANDONED, "busy": [], "requests": []}
    return Picture([], state | {"outcome": "left", "failed": False}, turns)


def _frames(session: Session, seen: Sequence[Seen], viewer: str, sent: int = 0) -> list[Frame]:
    frames = [turn_frame(turn) for turn in seen[sent:]]
    for frame in frames:
        if frame["type"] == "reveal":
            frame |= {"cast": _cast(session), "result": result_in(session, seen, viewer)}
    return frames


def _cast(session: Session) -> dict[str, Frame]:
    """Who sat where. The rules never know, and the players learn it at the reveal."""
    seats = session.seats.values_list("name", "holder", "model__name", "replaced_at")
    cast: dict[str, Frame] = {}
    for name, holder, model, replaced_at in seats:
        cast[name] = {"holder": holder, "model": model or "", "replaced": replaced_at is not None}
        if replaced_at:
            by_model = session.turns.filter(seat=name, call__isnull=False)
            cast[name]["stood_in"] = sorted(set(by_model.values_list("kind", flat=True)))
    return cast


def _held(own_tasks: Sequence[Task]) -> Frame:
    """A seat alone knows that its move is made. To the others it is busy until the move lands."""
    held = next((task.held for task in own_tasks if task.held), None)
    return {"requests": [], "held": held["action"]} if held else {}


def _seconds_left(tasks: Sequence[Task]) -> dict[str, int]:
    now = database_time.now()
    return {task.key: max(0, round((task.due_at - now).total_seconds())) for task in tasks}
