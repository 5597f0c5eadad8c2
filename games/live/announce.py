"""Tells a game's sockets what has happened. They decide what their viewer may see."""

import asyncio
import logging
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer

from games.live.layer import LOCAL
from games.record import Change

# Waking for each token of each reply would be most of a busy process's work. So a reply rests after
# it has been passed on, for longer the more there are, and its next tokens are read together.
REST_SECONDS_A_REPLY = 0.01
LONGEST_REST_SECONDS = 0.25

logger = logging.getLogger(__name__)

_unsent: dict[tuple[UUID, str], str] = {}
_passing_on: dict[tuple[UUID, str], asyncio.Task[None]] = {}


def group_of(session_id: UUID) -> str:
    return f"game.{session_id.hex}"


async def changed(session_id: UUID, change: Change | None = None) -> None:
    """This process's sockets are handed the change. Any others read it from the database."""
    await _send(session_id, {"type": "game.changed", LOCAL: change})


async def writing(session_id: UUID, key: str, text: str) -> None:
    """All of the text so far, so that a socket that joins late or misses one loses nothing."""
    reply = session_id, key
    if reply not in _unsent and reply in _passing_on:
        await asyncio.wait([_passing_on[reply]])
    _unsent[reply] = text
    if reply not in _passing_on:
        _passing_on[reply] = asyncio.create_task(_pass_on(*reply))


async def queued(session_id: UUID, key: str, place: int) -> None:
    """A request's place in the line for its model; 0 once it waits no longer."""
    await _send(session_id, {"type": "game.queued", "key": key, "place": place})


async def reading(session_id: UUID, percent: int) -> None:
    """How much of the game's openings the embedded model has read. It names no seat."""
    await _send(session_id, {"type": "game.reading", "percent": percent})


async def roll_called(session_id: UUID) -> None:
    await _send(session_id, {"type": "game.roll_called"})


async def present(session_id: UUID, seat: str) -> None:
    await _send(session_id, {"type": "game.present", "seat": seat})


async def _pass_on(session_id: UUID, key: str) -> None:
    """It runs once the writer has had to wait, and so has given all the text that has come."""
    try:
        text = _unsent.pop((session_id, key))
        await _send(session_id, {"type": "game.writing", "key": key, "text": text})
        await asyncio.sleep(min(REST_SECONDS_A_REPLY * len(_passing_on), LONGEST_REST_SECONDS))
    finally:
        del _passing_on[session_id, key]


async def _send(session_id: UUID, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_send(group_of(session_id), message)
    except Exception as error:
        # The turn is in the database; a lost notice must not lose the game.
        logger.warning("Sockets could not be told of a change: %s", error)
