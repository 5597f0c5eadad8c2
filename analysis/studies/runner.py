"""Plays games of models alone, several at a time, for studies, playtests and branches."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Coroutine, Hashable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.db.models import Q, QuerySet

from games import record, stalls
from games.live import clock
from games.models import Session, Status
from games.record import Change
from providers import outage

# How often to look whether a game has been ended by another process.
ENDED_POLL_SECONDS = 5.0
WAITING_POLL_SECONDS = 1.0
# The outcome of a game that was abandoned on request.
STOPPED = "stopped"

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Runner(clock.Clock, Generic[T]):
    """The engine's clock, kept to the games that it is playing. `T` says which game to play."""

    def __init__(self) -> None:
        super().__init__()
        self.is_halted = False
        self._playing: dict[UUID, asyncio.Event] = {}

    async def play_all(self, places: Iterable[T], at_once: int) -> None:
        left = iter(places)
        try:
            for _ in range(at_once):
                self.spawn(self._play_each(left))
            await self.run_out()
        finally:
            await self.stop()

    async def play(self, place: T) -> None:
        """Play one place, through any outage of the database."""
        self.ensure_running()
        try:
            await outage.outlast(partial(self.attempt, place))
        except Exception as error:
            await self.give_up(place, error)

    async def attempt(self, place: T) -> None:
        """Begin the game if nobody has, and play it out.

        It goes on from what is stored, so it can be repeated, here or in another process.
        """
        raise NotImplementedError

    async def give_up(self, place: T, error: Exception) -> None:
        """Say why the place failed, and see that no more are played."""
        raise NotImplementedError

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


class Backlog(NamedTuple):
    """Work that waits in the database. What has the same key is played one at a time."""

    next_up: Callable[[], Mapping[Any, Any]]
    play: Callable[[Any], Coroutine[Any, Any, None]]


async def keep_playing(*backlogs: Backlog, seconds: float = WAITING_POLL_SECONDS) -> None:
    """Runs until it is cancelled. What was under way then carries on at the next start."""
    playing: dict[Hashable, asyncio.Task[None]] = {}
    while True:
        playing = {key: task for key, task in playing.items() if not task.done()}
        for backlog in backlogs:
            try:
                for key, each in (await in_database(backlog.next_up)()).items():
                    if (backlog, key) not in playing:
                        playing[backlog, key] = clock.spawn(backlog.play(each))
            except Exception:
                logger.exception("The games that wait to be played or judged could not be read")
        await asyncio.sleep(seconds)


def abandon(sessions: QuerySet[Session]) -> None:
    """Stop those that are still being played."""
    for pk in list(sessions.filter(status=Status.PLAYING).values_list("pk", flat=True)):
        record.abandon(pk, STOPPED)
