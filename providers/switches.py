"""The caps and the pause switch as this process last read them, which is at most 2 s ago."""

import asyncio
import math
import time

from channels.db import database_sync_to_async as in_database

from providers.models import Caps

FRESH_SECONDS = 2.0
POLL_SECONDS = 0.5

_known: Caps | None = None
_read_at = -math.inf


def read() -> Caps:
    global _known, _read_at
    if _known is None or _is_stale():
        _known, _read_at = Caps.objects.first() or Caps(), time.monotonic()
    return _known


async def aread() -> Caps:
    return await in_database(read)() if _known is None or _is_stale() else _known


async def unpaused() -> None:
    while (await aread()).paused:  # noqa: ASYNC110 (another process may end the pause)
        await asyncio.sleep(POLL_SECONDS)


def forget() -> None:
    global _read_at
    _read_at = -math.inf


def _is_stale() -> bool:
    return time.monotonic() - _read_at > FRESH_SECONDS
