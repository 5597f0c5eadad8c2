"""Tells a game's sockets what has happened. They decide what their viewer may see."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from channels.layers import get_channel_layer

from games.live.layer import LOCAL
from games.record import Change

logger = logging.getLogger(__name__)


def group_of(session_id: UUID) -> str:
    return f"game.{session_id.hex}"


async def changed(session_id: UUID, change: Change | None = None) -> None:
    """This process's sockets are handed the change. Any others read it from the database."""
    await _send(session_id, {"type": "game.changed", LOCAL: change})


async def writing(session_id: UUID, key: str, text: str) -> None:
    """All of the text so far, so that a socket that joins late or misses one loses nothing."""
    await _send(session_id, {"type": "game.writing", "key": key, "text": text})


@dataclass
class Draft:
    """A reply as it is written. Tokens that come together are read once, and sent in one frame."""

    session_id: UUID
    key: str
    # What of the reply so far may be shown.
    read: Callable[[str], str]
    _so_far = _sent = ""
    _sending: asyncio.Task[None] | None = None

    async def show(self, so_far: str) -> None:
        self._so_far = so_far
        # The task runs once the writer has had to wait, and so has given all that has come.
        self._sending = self._sending or asyncio.create_task(self._send())

    async def _send(self) -> None:
        self._sending = None
        if (text := self.read(self._so_far)) != self._sent:
            self._sent = text
            await writing(self.session_id, self.key, text)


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


async def _send(session_id: UUID, message: dict[str, Any]) -> None:
    layer = get_channel_layer()
    assert layer is not None
    try:
        await layer.group_send(group_of(session_id), message)
    except Exception as error:
        # The turn is in the database; a lost notice must not lose the game.
        logger.warning("Sockets could not be told of a change: %s", error)
