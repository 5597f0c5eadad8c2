"""Shares a study among workers, through Procrastinate. Imported on PostgreSQL only.

A job says no more than "play this place". The turns are the state, so a job may be run twice.
"""

import asyncio
import logging
import socket
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from channels.db import database_sync_to_async as in_database
from django.db.models import QuerySet
from procrastinate import BaseRetryStrategy, JobContext, RetryDecision
from procrastinate.contrib.django import app
from procrastinate.contrib.django.models import ProcrastinateWorker
from procrastinate.jobs import Job

from analysis.studies import control
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from analysis.studies.job_queue import TASK
from analysis.studies.models import Study, StudyStatus
from analysis.studies.queues import QUEUE
from analysis.studies.run import Run
from providers import outage
from providers.embedded import server as embedded
from rogue_common import database_time

HEARTBEAT_SECONDS = 2.0
MOST_RETRIES = 5

logger = logging.getLogger(__name__)


class _OpenRuns:
    """This worker's runs, by `Study.runner`. Each lasts while it has a job."""

    def __init__(self) -> None:
        self.runs: dict[str, Run] = {}
        self.jobs: Counter[str] = Counter()
        self.places: dict[tuple[str, Place], asyncio.Task[None]] = {}
        self.room = asyncio.Semaphore()
        self.servers = ExitStack()
        self.opening = asyncio.Lock()

    async def open(self, study: Study) -> Run:
        async with self.opening:
            if study.runner not in self.runs:
                design = await in_database(control.design_of)(study)
                for model in design.models.values():
                    if model.is_embedded and not embedded.address():
                        await asyncio.to_thread(self.servers.enter_context, embedded.running())
                control.check_reach(design)
                self.runs[study.runner] = Run(study, design)
            self.jobs[study.runner] += 1
            return self.runs[study.runner]

    async def close(self, study: Study) -> None:
        self.jobs[study.runner] -= 1
        if not self.jobs[study.runner]:
            del self.jobs[study.runner]
            run = self.runs.pop(study.runner)
            await run.run_out()
            await run.stop()
            await run.finish()


class Leaving(Exception):
    """This worker is stopping, and the job goes back to the queue."""


class _Retries(BaseRetryStrategy):
    """A job that is handed back always comes again. One that breaks does so a few times, aloud."""

    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision | None:
        if _is_final(exception, job):
            return None
        if _is_a_fault(exception):
            logger.warning("The job %s will be tried again: %r", job.id, exception)
        return RetryDecision(retry_in={"seconds": 2})


def _is_a_fault(exception: BaseException) -> bool:
    return not isinstance(exception, Leaving | asyncio.CancelledError)


def _is_final(exception: BaseException, job: Job) -> bool:
    return _is_a_fault(exception) and job.attempts >= MOST_RETRIES


_open_runs = _OpenRuns()
_leaving = asyncio.Event()


@app.task(name=TASK, queue=QUEUE, retry=_Retries(), pass_context=True)
async def play(context: JobContext, runner: str, place: Sequence[Any]) -> None:
    """A job that comes again joins the play that it began, which outlasts a lost registration."""
    try:
        key = runner, Place(*place)
        if key not in _open_runs.places:
            _open_runs.places[key] = asyncio.create_task(_play_when_there_is_room(*key))
        await asyncio.shield(_open_runs.places[key])
    except Exception as error:
        # Or the study would wait for ever for this game.
        if _is_final(error, context.job) and (study := await in_database(_running(runner).first)()):
            because = f"A job keeps failing on {socket.gethostname()}: {error!r}"
            await in_database(control.pause)(study, because)
        raise


def _running(runner: str) -> QuerySet[Study]:
    return Study.objects.filter(runner=runner, status=StudyStatus.RUNNING)


async def _play_when_there_is_room(runner: str, place: Place) -> None:
    try:
        async with _open_runs.room:
            await outage.outlast(partial(_play, runner, place))
    finally:
        del _open_runs.places[runner, place]


async def _play(runner: str, place: Place) -> None:
    running = _running(runner)
    if not (study := await in_database(running.first)()):
        return  # It was paused, or started again with jobs of its own.
    try:
        run = await _open_runs.open(study)
    except (CannotRun, embedded.EmbeddedUnavailable) as error:
        await in_database(control.pause)(study, f"A worker on {socket.gethostname()}: {error}")
        return
    try:
        if _leaving.is_set():
            run.halt()
        await run.play(place)
    finally:
        await _open_runs.close(study)
    if run.is_halted and await in_database(running.exists)():
        raise Leaving


def live_workers() -> int:
    since = database_time.now() - timedelta(seconds=3 * HEARTBEAT_SECONDS)
    return ProcrastinateWorker._default_manager.filter(last_heartbeat__gte=since).count()


@asynccontextmanager
async def playing(at_once: int) -> AsyncIterator[None]:
    """Around a worker's life. At its end, the calls under way are finished and kept."""
    _open_runs.room = asyncio.Semaphore(at_once)
    with _open_runs.servers:
        try:
            yield
        finally:
            leave()
            await asyncio.gather(*_open_runs.places.values(), return_exceptions=True)


def leave() -> None:
    """Make no more calls in this worker."""
    _leaving.set()
    for run in _open_runs.runs.values():
        run.halt()
