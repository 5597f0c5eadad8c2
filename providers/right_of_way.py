"""In a busy process, a player who has seen nothing yet goes before those who are reading."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

LOOK_SECONDS = 0.05

_taken = 0


@contextmanager
def taken() -> Iterator[None]:
    """Around a wait for the database that stands between a question and its call."""
    global _taken
    _taken += 1
    try:
        yield
    finally:
        _taken -= 1


async def give(most_seconds: float) -> None:
    until = monotonic() + most_seconds
    # An event would wake everyone at once, just as the call that they waited for is sent.
    while _taken and monotonic() < until:  # noqa: ASYNC110
        await asyncio.sleep(LOOK_SECONDS)
