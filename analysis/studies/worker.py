"""Keeps a worker registered with the queue, through outages and after being taken for dead."""

import asyncio
import logging
import math
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async as in_database
from procrastinate import PsycopgConnector
from procrastinate.contrib.django import app
from procrastinate.contrib.django.models import ProcrastinateWorker
from procrastinate.contrib.django.utils import connector_params
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager
from procrastinate.worker import Worker
from psycopg_pool import AsyncConnectionPool

from analysis.studies import jobs
from analysis.studies.jobs import HEARTBEAT_SECONDS
from analysis.studies.queues import QUEUE, Queues
from games.record import LEASE

logger = logging.getLogger(__name__)
_queues = Queues()


class _PatientManager(JobManager):
    async def update_heartbeat(self, worker_id: int) -> None:
        # Procrastinate would stop beating for good at the first failure.
        with suppress(ConnectorException):
            await super().update_heartbeat(worker_id)

    async def finish_job(self, *args: Any, **kwargs: Any) -> None:
        # A job that was queued again has two holders, and the second finds it ended already.
        with suppress(ConnectorException):
            await super().finish_job(*args, **kwargs)

    async def retry_job(self, *args: Any, **kwargs: Any) -> None:
        with suppress(ConnectorException):
            await super().retry_job(*args, **kwargs)


async def work(at_once: int, stop: asyncio.Event) -> None:
    """Take jobs until `stop`, then hand them back and finish the calls under way."""
    # Procrastinate's own pool would end the worker if its first connections took long.
    pool: AsyncConnectionPool = AsyncConnectionPool(
        open=False,
        check=AsyncConnectionPool.check_connection,
        # With no transaction open, a frozen worker holds no job's lock.
        kwargs=connector_params() | {"autocommit": True},
        timeout=5,
        # Or the waits between tries would double to minutes.
        reconnect_timeout=0.5,
    )
    with app.replace_connector(connector := PsycopgConnector()) as behind_the_proxy:
        behind_the_proxy.job_manager = _PatientManager(connector)
        async with pool, app.open_async(pool), jobs.playing(at_once):
            while not stop.is_set():
                try:
                    await _take_jobs(at_once, stop)
                except ConnectorException as error:
                    logger.warning("The worker will register again: %s", error.__cause__ or error)
                    await asyncio.sleep(1)


async def _take_jobs(at_once: int, stop: asyncio.Event) -> None:
    """For as long as one registration lasts. Its jobs then go back to the queue."""
    worker = Worker(
        app,
        queues=[QUEUE],
        concurrency=at_once,
        delete_jobs="successful",
        install_signal_handlers=False,
        listen_notify=False,
        fetch_job_polling_interval=0.5,
        abort_job_polling_interval=math.inf,  # No job is ever aborted.
        update_heartbeat_interval=HEARTBEAT_SECONDS,
        stalled_worker_timeout=LEASE.total_seconds(),
        shutdown_graceful_timeout=0,
    )
    running = asyncio.create_task(worker.run())
    tasks = [running, asyncio.create_task(_watch(worker)), asyncio.create_task(stop.wait())]
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    if stop.is_set():
        jobs.leave()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    if not running.cancelled():
        running.result()


async def _watch(worker: Worker) -> None:
    """Queue the jobs of the dead again. Returns if another has struck this worker off as dead."""
    while True:
        try:
            registered = ProcrastinateWorker._default_manager.filter(pk=worker.worker_id)
            if worker.worker_id and not await in_database(registered.exists)():
                logger.warning("The worker was taken for dead, and will register again.")
                return
            worker.queues = await in_database(_queues.now)()
            stalled = await app.job_manager.get_stalled_jobs(
                seconds_since_heartbeat=LEASE.total_seconds()
            )
            for job in stalled:
                await app.job_manager.retry_job(job)
        except Exception as error:
            logger.warning("Stalled jobs were not looked after this time: %s", error)
        await asyncio.sleep(HEARTBEAT_SECONDS)
