"""Settings that every move needs, kept for a few seconds so that a move costs no query."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from channels.db import database_sync_to_async as in_database

T = TypeVar("T")


class Recent(Generic[T]):
    """What `load` gave at most `seconds` ago, in this process."""

    def __init__(self, load: Callable[[], T], *, seconds: float) -> None:
        self._load, self.seconds = load, seconds
        self._kept: tuple[T, float] | None = None

    def read(self) -> T:
        if not (kept := self._fresh()):
            self._kept = kept = self._load(), time.monotonic()
        return kept[0]

    async def aread(self) -> T:
        kept = self._fresh()
        return kept[0] if kept else await in_database(self.read)()

    def forget(self) -> None:
        self._kept = None

    def _fresh(self) -> tuple[T, float] | None:
        kept = self._kept
        return kept if kept and time.monotonic() - kept[1] <= self.seconds else None
