"""Keeps work that costs money in hand while the database is down or its disk is full."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError

T = TypeVar("T")

PATIENCE_SECONDS = 60 * 60
RETRY_SECONDS = 1.0
FAILURE_STANDS_SECONDS = 15
# Work that ran for so long before it failed has met another outage.
NEW_OUTAGE_SECONDS = 120

logger = logging.getLogger(__name__)

_failed_at = -math.inf


async def outlast(write: Callable[[], Awaitable[T]]) -> T:
    """Try until the database takes it. A try that seemed to fail may have been committed."""
    global _failed_at
    deadline = None
    while True:
        began = time.monotonic()
        try:
            result = await write()
        except (OperationalError, InterfaceError) as error:
            note()
            if deadline is None or time.monotonic() - began > NEW_OUTAGE_SECONDS:
                deadline = time.monotonic() + PATIENCE_SECONDS
                logger.error("A model's turn is waiting for the database: %s", error)
            elif time.monotonic() > deadline:
                raise
            await asyncio.sleep(RETRY_SECONDS)
        else:
            _failed_at = -math.inf
            return result


def note() -> None:
    global _failed_at
    _failed_at = time.monotonic()


def is_on() -> bool:
    """Whether a write has just failed in this process."""
    return time.monotonic() - _failed_at < FAILURE_STANDS_SECONDS
