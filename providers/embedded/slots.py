"""Gives each call to the embedded server a slot, and starts it from a kept prompt if there is one.

llama.cpp would choose the slot by how alike two prompts are, and so take one agent's for the other.
What a process knows of the slots is only a guess, since other processes use them too. A wrong guess
costs little: whatever loses its slot waits in the server's cache, where every call looks first.
"""

import asyncio
import contextlib
import hashlib
import json
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import openai

from providers.clients import client_for
from providers.embedded import server
from providers.request import Messages

PATIENCE_SECONDS = 300
MOST_REMEMBERED = 1000

logger = logging.getLogger(__name__)


@dataclass
class Slot:
    number: int
    holds: Hashable = None
    users: int = 0
    used_at: float = 0


@dataclass(frozen=True)
class KeptFile:
    path: Path
    opening: Messages


class Slots:
    """One run of the server, as this process knows it."""

    def __init__(self, address: server.Address) -> None:
        self.address = address
        # The kept prompts that have been checked, by their keys.
        self.files: dict[str, KeptFile] = {}
        # The games whose openings are on disk or in the server's cache, each with their keys.
        self.prepared: deque[Hashable] = deque(maxlen=MOST_REMEMBERED)
        self.calls = 0
        # When somebody last needed the model, or was about to.
        self.wanted_at = float("-inf")
        self._slots = [Slot(number) for number in range(server.SLOTS)]
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def key_of(self, opening: Messages) -> str:
        return hashlib.sha256(json.dumps([self.address.layout, opening]).encode()).hexdigest()

    @contextlib.contextmanager
    def taken(self, user: Hashable) -> Iterator[Slot]:
        """A free slot if there is one: the user's own, or else the least recently used."""
        slot = min(self._slots, key=lambda slot: (slot.users, slot.holds != user, slot.used_at))
        slot.users += 1
        try:
            yield slot
        finally:
            slot.users -= 1
            slot.holds, slot.used_at = user, time.monotonic()

    @contextlib.asynccontextmanager
    async def for_call(self, owner: str, body: dict[str, Any]) -> AsyncIterator[Callable[[], None]]:
        """Name a slot in the body. Gives a function to call once the reply has begun.

        An owner's replies begin in the order of asking. In a race, the shorter prompt would win.
        """
        messages = body["messages"]
        # With the owner in it, an agent's slot never follows from its role in an earlier game.
        conversation = owner, hash(messages[0]["content"])
        turn = self._turns.setdefault((asyncio.get_running_loop(), owner), asyncio.Lock())
        self.calls += 1
        try:
            with self.taken(conversation) as slot, contextlib.ExitStack() as beginning:
                await turn.acquire()
                beginning.callback(turn.release)
                if slot.holds != conversation and (key := self._kept_opening(messages)):
                    await self.restore(slot, key)
                body["id_slot"] = slot.number
                yield beginning.close
        finally:
            self.calls -= 1
            self.wanted_at = time.monotonic()

    async def restore(self, slot: Slot, key: str) -> bool:
        try:
            if slot.holds:
                await self.vacate(slot)
            await self.act(slot, "restore", self.files[key].path)
        except (openai.APIError, KeyError) as error:
            logger.info("A kept prompt was not restored: %s", error)
            file = self.files.pop(key, None)
            if file and isinstance(error, openai.BadRequestError):
                with contextlib.suppress(OSError):
                    file.path.unlink()
            self.prepared.clear()
            return False
        return True

    async def vacate(self, slot: Slot) -> None:
        """Move what the slot holds to the server's cache, which only another prompt can do."""
        await self.read(slot, ".")

    async def read(self, slot: Slot, prompt: str | list[int]) -> None:
        await self.post("/completion", prompt=prompt, n_predict=1, id_slot=slot.number)

    async def act(self, slot: Slot, action: str, file: Path) -> Any:
        return await self.post(f"/slots/{slot.number}?action={action}", filename=file.name)

    async def is_at_work(self) -> bool:
        """Whether the server has a request in hand, from any process."""
        metrics = await self._client.get(self._url("/metrics"), cast_to=str)
        return "llamacpp:requests_processing 0" not in metrics.splitlines()

    async def post(self, path: str, **body: Any) -> Any:
        return await self._client.post(
            self._url(path), body=body, cast_to=object, options={"timeout": PATIENCE_SECONDS}
        )

    def _kept_opening(self, messages: Messages) -> str | None:
        """The one that shares most with the prompt, if that is at least half of itself."""
        text, reach = json.dumps(messages), {}
        for key, file in list(self.files.items()):
            opening = json.dumps(file.opening)
            if (shared := shared_length(text, opening)) >= len(opening) / 2:
                reach[key] = shared
        return max(reach, key=reach.__getitem__, default=None)

    def _url(self, path: str) -> str:
        return self.address.base_url.removesuffix("/v1") + path

    @property
    def _client(self) -> openai.AsyncOpenAI:
        return client_for(self.address.base_url, self.address.key)


def shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    differences = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def current() -> Slots | None:
    address = server.address()
    return _slots_at(address) if address else None


_slots_at = lru_cache(maxsize=1)(Slots)
