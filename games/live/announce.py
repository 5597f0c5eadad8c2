"""Tells a game's sockets to look again. They decide what their viewer may see."""

import logging
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)


def group_of(session_id: UUID) -> str:
    return f"game.{session_id.hex}"


async def changed(session_id: UUID) -> None:
    await _send(session_id, {"type": "game.changed"})


async def writing(session_id: UUID, key: str, text: str) -> None:
    """All of the text so far, so that a socket that joins late or misses one loses nothing."""
    await _send(session_id, {"type": "game.writing", "key": key, "text": text})


async def queued(session_id: UUID, key: str, place: int) -> None:
    """A request's place in the line for its model; 0 once it waits no longer."""
    await _send(session_id, {"type": "game.queued", "key": key, "place": place})


async def _send(session_id: UUID, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_send(group_of(session_id), message)
    except Exception as error:
        # The turn is in the database; a lost notice must not lose the game.
        logger.warning("Sockets could not be told of a change: %s", error)
