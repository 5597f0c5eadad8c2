"""How long to keep asking a provider that is down, once a call's own quick retries are spent."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from providers.budgets import Budget
from providers.errors import NEEDS_A_PERSON, OF_THE_MODEL, ProviderError

T = TypeVar("T")

# Ten minutes in all.
WAITS_SECONDS: tuple[float, ...] = (2, 4, 8, *[15] * 3, *[30] * 4, *[60] * 7)
LOOK_SECONDS = 0.25


def wait_after(earlier_failures: int) -> float | None:
    """Seconds until the next try, or None if it is time to give up."""
    return WAITS_SECONDS[earlier_failures] if earlier_failures < len(WAITS_SECONDS) else None


async def ride_out(ask: Callable[[], Awaitable[T]], budget: Budget | None) -> T:
    """What `ask` gets once a passing outage is over. Any other ProviderError is raised at once."""
    failures = 0
    while True:
        try:
            return await ask()
        except ProviderError as error:
            wait = wait_after(failures)
            if wait is None or error.kind in OF_THE_MODEL | NEEDS_A_PERSON:
                raise
        failures += 1
        await rest(wait, budget)


async def rest(seconds: float, budget: Budget | None) -> None:
    """A study that is paused meanwhile does not wait it out."""
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        if budget:
            budget.confirm()
        await asyncio.sleep(min(left, LOOK_SECONDS))
