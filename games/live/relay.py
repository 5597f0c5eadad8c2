"""Carries groups' messages between processes through Redis, and does without it while it is down.

channels_redis cannot open a socket then, nor reach the sockets of its own process.
"""

import asyncio
import contextvars
import json
import logging
import uuid
from typing import Any

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from games.live.layer import LOCAL, LocalChannelLayer

RETRY_SECONDS = 0.5
_PATIENCE: dict[str, Any] = {"socket_timeout": 5, "socket_connect_timeout": 5}

logger = logging.getLogger(__name__)


class RelayedChannelLayer(LocalChannelLayer):
    """No caller waits for Redis. What it never carried, `onlookers` finds in the database."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self._url, self._name = url, uuid.uuid4().hex
        self._relaying: asyncio.Task[None] | None = None
        self._is_down = False
        # A group with no message has gained its first socket here, or lost its last.
        self._outbox: asyncio.Queue[tuple[str, str | None]] = asyncio.Queue()

    async def group_add(self, group: str, channel: str) -> None:
        if group not in self._groups:
            self._post(group)
        await super().group_add(group, channel)

    async def group_discard(self, group: str, channel: str) -> None:
        await super().group_discard(group, channel)
        if group not in self._groups:
            self._post(group)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        await super().group_send(group, message)
        shared = {key: value for key, value in message.items() if key != LOCAL}
        self._post(group, self._name + json.dumps(shared))

    def _post(self, group: str, message: str | None = None) -> None:
        if self._relaying is None or self._relaying.done():
            self._outbox = asyncio.Queue()
            self._relaying = asyncio.create_task(self._relay(), context=contextvars.Context())
        self._outbox.put_nowait((group, message))

    async def _relay(self) -> None:
        while True:
            try:
                async with (
                    Redis.from_url(self._url, decode_responses=True, **_PATIENCE) as redis,
                    redis.pubsub() as news,
                    asyncio.TaskGroup() as both_ways,
                ):
                    # Its own name keeps the line open while it has no groups.
                    await news.subscribe(self._name, *self._groups)
                    self._is_down = False
                    both_ways.create_task(self._listen(news))
                    both_ways.create_task(self._tell(redis, news))
            except* (RedisError, OSError) as errors:
                if not self._is_down:
                    logger.warning("Games go on without Redis: %r", errors.exceptions[0])
                self._is_down, self._outbox = True, asyncio.Queue()
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen(self, news: PubSub) -> None:
        while True:
            match await news.get_message(timeout=1):
                case {"type": "subscribe", "channel": group}:
                    # Whatever was announced until now has passed this process by.
                    await super().group_send(group, {"type": "game.changed"})
                case {"type": "message", "channel": group, "data": data}:
                    if not data.startswith(self._name):
                        await super().group_send(group, json.loads(data[len(self._name) :]))

    async def _tell(self, redis: Redis, news: PubSub) -> None:
        while True:
            posted = [await self._outbox.get()]
            posted += [self._outbox.get_nowait() for _ in range(self._outbox.qsize())]
            together = redis.pipeline(transaction=False)
            for group, message in posted:
                if message:
                    together.publish(group, message)
                else:
                    await (news.subscribe if group in self._groups else news.unsubscribe)(group)
            await together.execute()
