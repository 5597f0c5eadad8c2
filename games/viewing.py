"""A viewer's picture of a stored game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from games import replaying, rows
from games.models import Session, Status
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
    # The open requests whose text the viewer may watch being written, and their seats.
    streams: dict[str, str] = field(default_factory=dict)


def frames_for(session: Session, viewer: str) -> list[Frame]:
    return _frames(session, view(rows.turns(session), viewer), viewer)


def picture(session_id: UUID, viewer: str, sent: int = 0) -> Picture:
    """Without the first `sent` frames, which the viewer has."""
    session = rows.session(session_id)
    state: Frame = {"type": "state", "status": session.status, "busy": [], "requests": []}
    if session.status != Status.PLAYING:
        frames = _frames(session, view(rows.turns(session), viewer), viewer, sent)
        failed = session.status == Status.ABANDONED and session.outcome in _OF_A_CALL
        return Picture(frames, {**state, "outcome": session.outcome, "failed": failed})
    game = replaying.current(session)
    state |= waiting_frame(game, viewer)
    is_replaced, has_stalled = rows.replaced_and_stalled(session, viewer)
    state["stalled"] = None if game.hides_holders else has_stalled
    if game.over:
        state["status"] = Status.FINISHED
    seconds_left = _seconds_left(session, viewer)
    for request in state["requests"]:
        request["seconds_left"] = seconds_left.get(request["key"])
    if any(request.masked and request.seat == viewer for request in game.open.values()):
        state |= _held(session, viewer)
    if is_replaced:
        state |= {"replaced": True, "requests": []}
    streams = {request.key: request.seat for request in watched(game, viewer) if request.stream}
    seen = view(game.turns, viewer)
    if not session.revealed_at and (result := result_in(session, seen, viewer)):
        state["result"] = result
    return Picture(_frames(session, seen, viewer, sent), state, streams)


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


def _held(session: Session, seat: str) -> Frame:
    """A seat alone knows that its move is made. To the others it is busy until the move lands."""
    task = session.tasks.filter(seat__name=seat, held__isnull=False).first()
    return {"requests": [], "held": task.held["action"]} if task and task.held else {}


def _seconds_left(session: Session, seat: str) -> dict[str, int]:
    if not session.timed:
        return {}
    now = database_time.now()
    deadlines = session.tasks.filter(seat__name=seat).values_list("key", "due_at")
    return {key: max(0, round((due_at - now).total_seconds())) for key, due_at in deadlines}
