"""For work that is long by nature, which the database's usual time limits would cut short."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from filelock import FileLock, Timeout

_KEY = int.from_bytes(b"rogue")
# A process that is silent for so long has frozen, and loses its locks.
_LONG_WORK = {
    "idle_in_transaction_session_timeout": "10min",
    "idle_session_timeout": "10min",
    "lock_timeout": "0",
}
_WAITING = "Waiting for another process to finish migrating or importing."

logger = logging.getLogger(__name__)


def allow_long_transaction() -> None:
    """Until the current transaction ends, it may spend minutes between two queries."""
    if connection.vendor == "postgresql":
        _set(_LONG_WORK, until_commit=True)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Migrations and imports take turns, across processes. It may be nested."""
    if connection.in_atomic_block:
        # On SQLite, a transaction has the whole database to itself already.
        if connection.vendor == "postgresql":
            allow_long_transaction()
            _value("pg_advisory_xact_lock(%s)", _KEY)
        yield
        return
    with _advisory_lock() if connection.vendor == "postgresql" else _file_lock():
        yield


@contextmanager
def _advisory_lock() -> Iterator[None]:
    usual = {name: str(_value("current_setting(%s)", name)) for name in _LONG_WORK}
    _set(_LONG_WORK)
    if not _value("pg_try_advisory_lock(%s)", _KEY):
        logger.warning(_WAITING)
        _value("pg_advisory_lock(%s)", _KEY)
    try:
        yield
    finally:
        # A connection that was lost took its lock with it.
        with suppress(DatabaseError):
            _value("pg_advisory_unlock(%s)", _KEY)
            _set(usual)


@contextmanager
def _file_lock() -> Iterator[None]:
    lock = FileLock(settings.ROGUE_DATA_DIR / "migrate.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        logger.warning(_WAITING)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _set(values: dict[str, str], *, until_commit: bool = False) -> None:
    for name, value in values.items():
        _value("set_config(%s, %s, %s)", name, value, until_commit)


def _value(call: str, *arguments: str | int) -> object:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {call}", arguments)
        return cursor.fetchone()[0]
