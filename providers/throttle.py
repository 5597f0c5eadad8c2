"""Holds calls to their endpoint's limits, so many at once and so many a minute, in one line."""

import asyncio
import bisect
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from providers.errors import HeldBack, Why
from providers.models import Endpoint

# A call that can wait lets by those that come this much later. A study's lets them all by.
COURTESY_SECONDS = 30.0
TELL_SECONDS = 1.0

OnPlace = Callable[[int], Awaitable[None]]

# Set by a task whose calls nobody is watching for.
can_wait: ContextVar[bool] = ContextVar("can_wait", default=False)
# Set by a task whose game has players, who go ahead even if a study pays.
has_players: ContextVar[bool] = ContextVar("has_players", default=False)
# Set by a task that wants its place in the line while it waits, and then 0.
on_place: ContextVar[OnPlace | None] = ContextVar("on_place", default=None)

_processes = 1


@dataclass(order=True, frozen=True)
class _Waiter:
    patient: bool
    since: float
    owner: str = field(compare=False)
    called: asyncio.Future[None] = field(compare=False)


class _Line:
    def __init__(self) -> None:
        self.waiters: list[_Waiter] = []
        self.at_once, self.interval = math.inf, 0.0
        self._inside = 0
        self._last_start = -math.inf
        self._timer: asyncio.TimerHandle | None = None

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
        while self.waiters and self._inside < self.at_once:
            if (early := self._last_start + self.interval - time.monotonic()) > 0:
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
    at_once, a_minute = endpoint.calls_at_once, endpoint.calls_a_minute
    line.at_once = max(at_once // _processes, 1) if at_once else math.inf
    line.interval = 60 * _processes / a_minute if a_minute else 0
    since = time.monotonic() + COURTESY_SECONDS * can_wait.get()
    line.join(waiter := _Waiter(patient, since, owner, loop.create_future()))
    try:
        if not waiter.called.done():
            await _wait(line, waiter, on_place.get())
        yield
    finally:
        line.leave(waiter)


async def _wait(line: _Line, waiter: _Waiter, tell: OnPlace | None) -> None:
    while not waiter.called.done():
        if tell:
            # Said again though unchanged, for a page that has just reconnected.
            await tell(bisect.bisect_left(line.waiters, waiter) + 1)
        await asyncio.wait([waiter.called], timeout=TELL_SECONDS if tell else None)
    if tell:
        await tell(0)
