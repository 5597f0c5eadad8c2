"""The line of calls that wait for a place at an endpoint.

Each process has its own line. The calls at its head ask `pace.py`, which all processes share.
"""

import asyncio
import bisect
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeVar
from weakref import WeakKeyDictionary

from providers.errors import HeldBack, Why
from providers.models import Endpoint
from providers.options import CallOptions
from providers.pace import Claim, NoPlace

T = TypeVar("T")

# A call that can wait lets by those that come this much later. A study's lets them all by.
COURTESY_SECONDS = 30.0
PATIENCE_SECONDS = 365 * 24 * 3600.0
LOOK_SECONDS = 1.0


class LineIsFull(HeldBack):
    def __init__(self) -> None:
        super().__init__(Why.BUSY, "The line for the endpoint is full.")


@dataclass(eq=False)
class _Waiter:
    since: float
    patient: bool
    owner: str
    stirred: asyncio.Event = field(default_factory=asyncio.Event)


class _Line:
    def __init__(self) -> None:
        self.name = secrets.token_hex(8)
        self.waiters: list[_Waiter] = []
        self.inside = 0
        # Until a call has found no place, the line is only calls on their way to the database.
        self.is_held_up = False
        # Whether the last call to ask was refused a place.
        self.was_refused = False

    def head(self, endpoint: Endpoint) -> list[_Waiter]:
        """Those who may ask. One at a time, a slow database would leave places idle."""
        if self.was_refused or endpoint.calls_a_minute or not endpoint.calls_at_once:
            return self.waiters[:1]
        return self.waiters[: max(1, endpoint.calls_at_once - self.inside)]

    def leave(self, waiter: _Waiter) -> None:
        self.waiters.remove(waiter)
        self.is_held_up &= bool(self.waiters)

    def stir(self, endpoint: Endpoint) -> None:
        for waiter in self.head(endpoint):
            waiter.stirred.set()


_lines: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[int, _Line]] = WeakKeyDictionary()


def waiting(endpoint_id: int | None = None, *, besides: str | None = None) -> int:
    """The calls in line in this process, without those of studies or of the owner `besides`."""
    return sum(
        not waiter.patient and waiter.owner != besides
        for of_loop in list(_lines.values())
        for pk, line in list(of_loop.items())
        if endpoint_id in (None, pk) and line.is_held_up
        for waiter in list(line.waiters)
    )


def check_line(endpoint: Endpoint) -> None:
    if waiting(endpoint.pk) >= endpoint.longest_line:
        raise LineIsFull


@asynccontextmanager
async def place_at(
    endpoint: Endpoint,
    take: Callable[[Claim | None], Awaitable[T]],
    options: CallOptions,
    owner: str,
) -> AsyncIterator[T]:
    """Gives what `take` does, once it no longer raises NoPlace."""
    if not (endpoint.calls_at_once or endpoint.calls_a_minute):
        yield await take(None)
        return
    if not (patient := options.is_patient):
        check_line(endpoint)
    line = _lines.setdefault(asyncio.get_running_loop(), {}).setdefault(endpoint.pk, _Line())
    since = time.monotonic() + COURTESY_SECONDS * options.can_wait + PATIENCE_SECONDS * patient
    waiter = _Waiter(since, patient, owner)
    bisect.insort(line.waiters, waiter, key=lambda each: each.since)
    try:
        taken = await _wait(line, waiter, endpoint, take, options)
        line.inside += 1
    finally:
        line.leave(waiter)
        line.stir(endpoint)
    try:
        yield taken
    finally:
        line.inside -= 1
        line.stir(endpoint)


async def _wait(
    line: _Line,
    waiter: _Waiter,
    endpoint: Endpoint,
    take: Callable[[Claim], Awaitable[T]],
    options: CallOptions,
) -> T:
    tell, budget, told_at = options.on_place, options.budget, 0.0
    while True:
        waiter.stirred.clear()
        seconds = LOOK_SECONDS
        if waiter in line.head(endpoint):
            waited = timedelta(seconds=time.monotonic() - waiter.since)
            if endpoint.calls_at_once and line.inside >= endpoint.calls_at_once:
                line.is_held_up = True
            else:
                try:
                    taken = await take(Claim(endpoint, line.name, waited))
                    line.was_refused = False
                    break
                except NoPlace as no_place:
                    line.is_held_up = line.was_refused = True
                    seconds = no_place.seconds
        if budget:
            budget.confirm()  # A study that is paused, or whose worker stops, waits no longer.
        if tell and line.is_held_up and time.monotonic() - told_at >= LOOK_SECONDS:
            # Said again though unchanged, for a page that has just reconnected.
            told_at = time.monotonic()
            await tell(line.waiters.index(waiter) + 1)
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await waiter.stirred.wait()
    if tell and told_at:
        await tell(0)
    return taken
