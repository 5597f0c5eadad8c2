"""Looks in the database for changes that no announcement brought to this process's sockets.

Redis may be down, or a process killed between storing a turn and announcing it. Without Redis, a
study that another process plays is never announced at all.
"""

import time
from collections import Counter
from collections.abc import Collection
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.conf import settings
from django.db.models import Count

from games.live import announce
from games.models import Session, Status

SECONDS_APART_WITH_REDIS = 5

_sockets: Counter[UUID] = Counter()
_last_seen: dict[UUID, tuple[str, int]] = {}
_polled_at = 0.0


def arrive(session: Session) -> None:
    if _needs_polling(session):
        _sockets[session.id] += 1


def leave(session: Session) -> None:
    if _needs_polling(session):
        _sockets[session.id] -= 1
        if _sockets[session.id] <= 0:
            del _sockets[session.id]
            _last_seen.pop(session.id, None)


async def poll() -> None:
    """One query, however many are watching."""
    global _polled_at
    is_early = settings.REDIS_URL and time.monotonic() - _polled_at < SECONDS_APART_WITH_REDIS
    if is_early or not _sockets:
        return
    _polled_at = time.monotonic()
    for session_id, state in (await in_database(_states)(list(_sockets))).items():
        if session_id in _sockets and _last_seen.get(session_id) != state:
            _last_seen[session_id] = state
            await announce.changed(session_id)


def _needs_polling(session: Session) -> bool:
    return session.status == Status.PLAYING and bool(session.is_in_a_study or settings.REDIS_URL)


def _states(ids: Collection[UUID]) -> dict[UUID, tuple[str, int]]:
    rows = Session.objects.filter(pk__in=ids).annotate(count=Count("turns"))
    return {pk: (status, count) for pk, status, count in rows.values_list("pk", "status", "count")}
