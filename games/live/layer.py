import asyncio
import uuid
from collections import defaultdict
from typing import Any

from channels.layers import BaseChannelLayer

# What a message holds under this key reaches the sockets of the sending process alone.
LOCAL = "local"


class LocalChannelLayer(BaseChannelLayer):
    """Groups within one process. Channels' own drops messages and scans every socket to send."""

    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._queues: dict[str, asyncio.Queue[dict[str, Any]]] = {}
        self._groups: defaultdict[str, set[str]] = defaultdict(set)

    async def new_channel(self) -> str:
        return f"local.{uuid.uuid4().hex}"

    async def receive(self, channel: str) -> dict[str, Any]:
        try:
            return await self._queue(channel).get()
        except asyncio.CancelledError:
            # A consumer stops listening only when it ends.
            self._queues.pop(channel, None)
            raise

    async def send(self, channel: str, message: dict[str, Any]) -> None:
        self._queue(channel).put_nowait(message)

    async def group_add(self, group: str, channel: str) -> None:
        self._groups[group].add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        self._groups[group].discard(channel)
        self._queues.pop(channel, None)
        if not self._groups[group]:
            del self._groups[group]

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in self._groups.get(group, ()):
            self._queue(channel).put_nowait(message)

    def _queue(self, channel: str) -> asyncio.Queue[dict[str, Any]]:
        if channel not in self._queues:
            self._queues[channel] = asyncio.Queue()
        return self._queues[channel]
