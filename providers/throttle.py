"""Holds calls to their endpoint's limits, so many at once and so many a minute, in one line.

Each process has its own. The site's processes divide the limits among them, and those that play
studies divide what the site's games cannot need.
"""

import asyncio
import bisect
import logging
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from providers import budgets
from providers.errors import HeldBack, Why
from providers.models import Endpoint
from providers.recent import Recent

# A call that can wait lets by those that come this much later. A study's lets them all by.
COURTESY_SECONDS = 30.0
LOOK_SECONDS = 1.0
# What is left free for each model that is seated in a game of the site's, besides one place.
CALLS_A_MINUTE_A_SEAT = 10

OnPlace = Callable[[int], Awaitable[None]]

# Set by a task whose calls nobody is watching for.
can_wait: ContextVar[bool] = ContextVar("can_wait", default=False)
# Set by a task whose game has players, who go ahead even if a study pays.
has_players: ContextVar[bool] = ContextVar("has_players", default=False)
# Set by a task that wants its place in the line while it waits, and then 0.
on_place: ContextVar[OnPlace | None] = ContextVar("on_place", default=None)

logger = logging.getLogger(__name__)

_processes = 1
_seats_elsewhere: Recent[Mapping[int, int]] | None = None


@dataclass(order=True, frozen=True)
class _Waiter:
    patient: bool
    since: float
    owner: str = field(compare=False)
    called: asyncio.Future[None] = field(compare=False)


class _Line:
    def __init__(self) -> None:
        self.waiters: list[_Waiter] = []
        self._at_once, self._interval = math.inf, 0.0
        self._inside = 0
        self._last_start = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    async def fit(self, endpoint: Endpoint) -> None:
        """Take up this process's part of the limits as they are now."""
        seats = (await _seats_elsewhere.aread()).get(endpoint.pk, 0) if _seats_elsewhere else 0
        at_once = endpoint.calls_at_once
        places = (at_once - seats) // _processes if at_once else math.inf
        a_minute = (endpoint.calls_a_minute or math.inf) - seats * CALLS_A_MINUTE_A_SEAT
        if not seats or (places > 0 and a_minute > 0):
            self._at_once, self._interval = max(places, 1), 60 * _processes / a_minute
            self._call_next()
        elif self._at_once:
            self._at_once = 0
            logger.warning("Calls to %s wait, as the site's games may need all of it.", endpoint)

    def join(self, waiter: _Waiter) -> None:
        bisect.insort(self.waiters, waiter)
        self._call_next()

    def leave(self, waiter: _Waiter) -> None:
        if waiter.called.done():
            self._inside -= 1
            self._call_next()
        else:
            self.waiters[:] = [other for other in self.waiters if other is not waiter]

    def _call_next(self) -> None:
        if self._timer:
            self._timer.cancel()
        while self.waiters and self._inside < self._at_once:
            if (early := self._last_start + self._interval - time.monotonic()) > 0:
                self._timer = asyncio.get_running_loop().call_later(early, self._call_next)
                return
            self._inside += 1
            self._last_start = time.monotonic()
            self.waiters.pop(0).called.set_result(None)


_lines: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[int, _Line]] = WeakKeyDictionary()


def share_among(processes: int) -> None:
    """Keep to this process's part of every limit."""
    global _processes
    _processes = max(processes, 1)


@contextmanager
def giving_way(seats_by_endpoint: Callable[[], Mapping[int, int]]) -> Iterator[None]:
    """For a process that serves no players: use only what the models at their tables leave."""
    global _seats_elsewhere
    _seats_elsewhere = Recent(seats_by_endpoint, seconds=LOOK_SECONDS)
    try:
        yield
    finally:
        _seats_elsewhere = None


def waiting(endpoint_id: int | None = None, *, besides: str | None = None) -> int:
    """The calls in line in this process, without those of studies or of the owner `besides`."""
    return sum(
        not waiter.patient and waiter.owner != besides
        for of_loop in list(_lines.values())
        for pk, line in list(of_loop.items())
        if endpoint_id in (None, pk)
        for waiter in list(line.waiters)
    )


def check_line(endpoint: Endpoint) -> None:
    if waiting(endpoint.pk) >= endpoint.longest_line:
        raise HeldBack(Why.BUSY)


@asynccontextmanager
async def place_at(endpoint: Endpoint, *, patient: bool, owner: str = "") -> AsyncIterator[None]:
    if not (endpoint.calls_at_once or endpoint.calls_a_minute):
        yield
        return
    if not patient:
        check_line(endpoint)
    loop = asyncio.get_running_loop()
    line = _lines.setdefault(loop, {}).setdefault(endpoint.pk, _Line())
    await line.fit(endpoint)
    since = time.monotonic() + COURTESY_SECONDS * can_wait.get()
    line.join(waiter := _Waiter(patient, since, owner, loop.create_future()))
    try:
        if not waiter.called.done():
            await _wait(line, waiter, endpoint)
        yield
    finally:
        line.leave(waiter)


async def _wait(line: _Line, waiter: _Waiter, endpoint: Endpoint) -> None:
    tell, budget = on_place.get(), budgets.current.get()
    while not waiter.called.done():
        if budget:
            budget.confirm()  # A study that is paused, or whose worker stops, waits no longer.
        if tell:
            # Said again though unchanged, for a page that has just reconnected.
            await tell(bisect.bisect_left(line.waiters, waiter) + 1)
        await asyncio.wait([waiter.called], timeout=LOOK_SECONDS)
        if _seats_elsewhere:
            await line.fit(endpoint)
    if tell:
        await tell(0)
