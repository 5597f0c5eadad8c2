"""Plays games of models alone, several at a time, for studies, playtests and branches."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Coroutine, Hashable, Iterable, Iterator, Mapping
from typing import Any, Generic, TypeVar
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.db.models import Q

from games import stalls
from games.live import clock
from games.models import Session, Status
from games.record import Change

# How often to look whether a game has been ended by another process.
ENDED_POLL_SECONDS = 5.0
WAITING_POLL_SECONDS = 1.0

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Runner(clock.Clock, Generic[T]):
    """The engine's clock, kept to the games that it is playing. `T` says which game to play."""

    def __init__(self) -> None:
        super().__init__()
        self.is_halted = False
        self._playing: dict[UUID, asyncio.Event] = {}

    async def play(self, place: T) -> None:
        """Begin a game if nobody has, and play it out."""
        raise NotImplementedError

    async def play_all(self, places: Iterable[T], at_once: int) -> None:
        left = iter(places)
        for _ in range(at_once):
            self.spawn(self._play_each(left))
        await self.run_out()

    async def play_out(self, session_id: UUID) -> bool:
        """Whether the game has ended, which it may not have if the runner is halted."""
        self.ensure_running()
        playing = Session.objects.filter(pk=session_id, status=Status.PLAYING)
        changed = self._playing[session_id] = asyncio.Event()
        try:
            if not self.is_halted:
                await in_database(stalls.try_again)(session_id)
                await self.take_up(Q(session=session_id))
            while await in_database(playing.exists)():
                if self.is_halted:
                    return False
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(ENDED_POLL_SECONDS):
                        await changed.wait()
                changed.clear()
            return True
        finally:
            del self._playing[session_id]

    def halt(self) -> None:
        """Take up no more work in this process."""
        self.is_halted = True
        for changed in self._playing.values():
            changed.set()

    async def tick(self) -> None:
        if self._playing and not self.is_halted:
            await self.take_up(Q(session__in=list(self._playing)))

    async def carry_on(self, session_id: UUID, change: Change) -> None:
        await super().carry_on(session_id, change)
        if not change.jobs and session_id in self._playing:
            self._playing[session_id].set()

    async def _play_each(self, places: Iterator[T]) -> None:
        while not self.is_halted and (place := next(places, None)):
            await self.play(place)


async def keep_playing(
    waiting: Callable[[], Mapping[Any, T]], play: Callable[[T], Coroutine[Any, Any, None]]
) -> None:
    """Until it is cancelled, play whatever is waiting in the database, one at a time for a key."""
    playing: dict[Hashable, asyncio.Task[None]] = {}
    while True:
        playing = {key: task for key, task in playing.items() if not task.done()}
        try:
            for key, each in (await in_database(waiting)()).items():
                if key not in playing:
                    playing[key] = clock.spawn(play(each))
        except Exception:
            logger.exception("The games that wait to be played could not be read")
        await asyncio.sleep(WAITING_POLL_SECONDS)
