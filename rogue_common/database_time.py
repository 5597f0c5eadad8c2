"""The time by the database's clock, so that processes on different machines agree on leases.

Asking costs no query: the difference is measured whenever a connection is taken from the pool.
SQLite is on this machine, and has none.
"""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from django.utils import timezone

_seconds_behind = _started_at = 0.0


def now() -> datetime:
    return timezone.now() + timedelta(seconds=_seconds_behind)


def started_at() -> datetime:
    """When the database's server last started. SQLite has none, and counts as always up."""
    return datetime.fromtimestamp(_started_at, UTC)


def measure(ask_database: Callable[[], tuple[float, float]]) -> None:
    """The database read its clock at some moment of the call, so a slow call changes nothing."""
    global _seconds_behind, _started_at
    before, (theirs, _started_at), after = time.time(), ask_database(), time.time()
    _seconds_behind = min(max(_seconds_behind, theirs - after), theirs - before)
