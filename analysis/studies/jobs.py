"""Shares a study among workers, through Procrastinate. Imported on PostgreSQL only.

A job says no more than "play this place". The turns are the state, so a job may be run twice.
"""

import asyncio
import logging
import socket
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import timedelta
from typing import Any

from channels.db import database_sync_to_async as in_database
from django.utils import timezone
from procrastinate import RetryStrategy
from procrastinate.contrib.django import app
from procrastinate.contrib.django.models import ProcrastinateWorker

from analysis.studies import control
from analysis.studies.design import Place
from analysis.studies.errors import CannotRun
from analysis.studies.models import Study, StudyStatus
from analysis.studies.run import Run
from games.record import LEASE
from providers.embedded import server as embedded

QUEUE = "studies"
HEARTBEAT_SECONDS = 2.0
QUEUED_AT_ONCE = 1000

logger = logging.getLogger(__name__)


class _Desk:
    """This worker's runs, by `Study.runner`. Each lasts while it has a job."""

    def __init__(self) -> None:
        self.runs: dict[str, Run] = {}
        self.jobs: Counter[str] = Counter()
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
            await in_database(control.finish_if_whole)(study)


class Leaving(Exception):
    """This worker is stopping, and the job goes back to the queue."""


_desk = _Desk()
_leaving = asyncio.Event()


@app.task(name="study.play", queue=QUEUE, retry=RetryStrategy(wait=2))
async def play(runner: str, place: Sequence[Any]) -> None:
    running = Study.objects.filter(runner=runner, status=StudyStatus.RUNNING)
    if not (study := await in_database(running.first)()):
        return  # It was paused, or started again with jobs of its own.
    try:
        run = await _desk.open(study)
    except (CannotRun, embedded.EmbeddedUnavailable) as error:
        await in_database(control.pause)(study, f"A worker on {socket.gethostname()}: {error}")
        return
    try:
        if _leaving.is_set():
            run.halt()
        await run.play(Place(*place))
    finally:
        await _desk.close(study)
    if run.is_halted and await in_database(running.exists)():
        raise Leaving


def queue(study: Study, places: Sequence[Place]) -> None:
    for start in range(0, len(places), QUEUED_AT_ONCE):
        batch: list[dict[str, Any]] = [
            {"runner": study.runner, "place": list(place)}
            for place in places[start : start + QUEUED_AT_ONCE]
        ]
        play.batch_defer(*batch)


def live_workers() -> int:
    since = timezone.now() - timedelta(seconds=3 * HEARTBEAT_SECONDS)
    return ProcrastinateWorker._default_manager.filter(last_heartbeat__gte=since).count()


async def work(at_once: int, stop: asyncio.Event) -> None:
    """Take jobs until `stop`, then finish the calls under way and hand the rest back."""
    connector: Any = app.connector
    with _desk.servers, app.replace_connector(connector.get_worker_connector()):
        async with app.open_async():
            worker = asyncio.create_task(
                app.run_worker_async(
                    queues=[QUEUE],
                    concurrency=at_once,
                    delete_jobs="successful",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=LEASE.total_seconds(),
                )
            )
            minding = asyncio.create_task(_mind_the_others())
            stopping = asyncio.create_task(stop.wait())
            await asyncio.wait([worker, stopping], return_when=asyncio.FIRST_COMPLETED)
            _leaving.set()
            for run in _desk.runs.values():
                run.halt()
            for task in (worker, minding, stopping):
                task.cancel()
            await asyncio.wait([worker, minding, stopping])
            if not worker.cancelled():
                worker.result()


async def _mind_the_others() -> None:
    """Queue the jobs of the dead again."""
    while True:
        try:
            stalled = await app.job_manager.get_stalled_jobs(
                queue=QUEUE, seconds_since_heartbeat=LEASE.total_seconds()
            )
            for job in stalled:
                await app.job_manager.retry_job(job)
        except Exception as error:
            # Another worker may have got to the same job first.
            logger.warning("Stalled jobs were not looked after this time: %s", error)
        await asyncio.sleep(HEARTBEAT_SECONDS)
