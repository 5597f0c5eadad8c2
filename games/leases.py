"""Shares due work among processes, so that no call is paid twice and none is forgotten."""

import logging
from collections.abc import Collection
from datetime import datetime

from django.db import connection
from django.db.models import F, Q

from games import record, replaying
from games.models import Origin, Task
from games.models.session import STUDY_ORIGINS
from games.record import LEASE, Job, Move
from rogue_common import database_time

MOST_ATTEMPTS = 5
CLAIM_AT_ONCE = 50
# The games of a study or a playtest, and branches, are left to the runner that plays them.
OF_THE_SITE = ~Q(session__origin__in=(*STUDY_ORIGINS, Origin.PLAYTEST, Origin.BRANCH))

logger = logging.getLogger(__name__)


def claim_due(running: Collection[int], tasks: Q = OF_THE_SITE) -> list[Job]:
    now = _now()
    if not Task.objects.filter(due_at__lte=now).exists():
        return []
    if now < (started := database_time.started_at()) + LEASE:
        # Whoever held a task when the database stopped may not have come back yet.
        tasks &= Q(opened_at__gte=started)
    due = Task.objects.filter(tasks, due_at__lte=now).order_by("due_at")
    jobs = []
    for task in due.select_related("session", "seat__model__endpoint")[:CLAIM_AT_ONCE]:
        unclaimed = Task.objects.filter(pk=task.pk, due_at=task.due_at)
        if task.pk in running:
            unclaimed.update(due_at=now + LEASE)
        elif unclaimed.update(due_at=now + LEASE, attempts=F("attempts") + 1):
            try:
                jobs += _job_for(task)
            except Exception:
                # One game that cannot be loaded must not hold up the others.
                logger.exception("%s cannot go on", task.session)
    return jobs


def renew(running: Collection[int]) -> set[int]:
    """Extend the leases; returns the tasks that are still wanted."""
    tasks = Task.objects.filter(pk__in=running)
    tasks.filter(held__isnull=True).update(due_at=_now() + LEASE)
    return set(tasks.values_list("pk", flat=True))


def make_up_for_outage() -> None:
    """Nobody could renew a lease or meet a deadline, so all are given the time to."""
    until = _now() + LEASE
    Task.objects.filter(due_at__lt=until).update(due_at=until)


def release(jobs: Collection[Job]) -> None:
    """Leave the work to whichever process looks next. It was put down on purpose, not failed at."""
    tasks = Task.objects.filter(pk__in=[job.task.pk for job in jobs])
    tasks.update(due_at=database_time.now(), attempts=0)


def held(task: Task) -> tuple[Move, datetime] | None:
    if task.held is None:
        return None
    move = dict(task.held)
    until = datetime.fromisoformat(move.pop("until"))
    return Move(**move), until


def _now() -> datetime:
    # The wait for a connection can outlast most of a lease, so the clock is read after it.
    connection.ensure_connection()
    return database_time.now()


def _job_for(task: Task) -> list[Job]:
    if task.attempts >= MOST_ATTEMPTS:
        record.abandon(task.session_id, "error")
        return []
    game = replaying.current(task.session)
    return [Job(task, game)] if task.key in game.open else []
