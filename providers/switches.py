"""The caps and the pause switch as this process last read them, which is at most 2 s ago."""

import asyncio

from providers.models import Caps
from providers.recent import Recent

POLL_SECONDS = 0.5

_caps = Recent(lambda: Caps.objects.first() or Caps(), seconds=2)
read, aread, forget = _caps.read, _caps.aread, _caps.forget


async def unpaused() -> None:
    while (await aread()).paused:  # noqa: ASYNC110 (another process may end the pause)
        await asyncio.sleep(POLL_SECONDS)
