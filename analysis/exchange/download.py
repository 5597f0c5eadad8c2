"""Sends an export as it is made. Under ASGI, Django would gather a plain iterator first."""

import asyncio
from collections.abc import AsyncIterator, Generator
from concurrent.futures import ThreadPoolExecutor

from django.db import connections
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from analysis.exchange.exporting import Export

MOST_AT_ONCE = 2

_under_way: set[object] = set()


def is_busy() -> bool:
    return len(_under_way) >= MOST_AT_ONCE


def download(export: Export) -> StreamingHttpResponse:
    name = f"rogue-{timezone.now():%Y-%m-%d-%H%M}-{export.format}.zip"
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    return StreamingHttpResponse(
        _in_own_thread(export.zipped()), content_type="application/zip", headers=headers
    )


async def _in_own_thread(pieces: Generator[bytes]) -> AsyncIterator[bytes]:
    """The snapshot is a transaction, and so needs a connection that nothing else uses."""
    thread, loop = ThreadPoolExecutor(1, "export"), asyncio.get_running_loop()
    _under_way.add(pieces)
    try:
        while (piece := await loop.run_in_executor(thread, next, pieces, None)) is not None:
            if piece:
                yield piece
    finally:
        _under_way.discard(pieces)
        thread.submit(pieces.close)
        thread.submit(connections.close_all)
        thread.shutdown(wait=False)
