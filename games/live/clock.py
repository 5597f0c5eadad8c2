"""The loop that runs model turns and wakes what is due or orphaned.

Each process has one clock for the site's games. A study has its own, which takes its games alone.
"""

import asyncio
import contextvars
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from functools import partial
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.db import OperationalError
from django.db.models import Q

from games import absence, held_moves, leases, record, stalls
from games.live import announce, model_seat, onlookers
from games.models import Session
from games.record import Change, Job, Move
from providers import outage
from providers.models import LanguageModel
from rogue_common import database_time

TICK_SECONDS = 0.5
RENEW_SECONDS = 3
# A tick that takes this long has waited out an outage, even if it did not fail.
STALLED_SECONDS = 10

# By origin, for games whose calls answer to an app above this one.
choosers: dict[str, Callable[[Job, LanguageModel], Awaitable[Move | None]]] = {}

logger = logging.getLogger(__name__)


class Clock:
    def __init__(self) -> None:
        self._ticking: asyncio.Task[None] | None = None
        self._running: dict[int, tuple[Job, asyncio.Task[None]]] = {}
        self._errands: set[asyncio.Task[None]] = set()
        # Running work whose move is chosen, and must not be cancelled for closing its own request.
        self._settling: set[int] = set()

    def ensure_running(self) -> None:
        if self._ticking is None or self._ticking.done():
            self._ticking = self.spawn(self._tick_forever())

    async def stop(self) -> None:
        """Stop all work, and hand what was unfinished to the next process."""
        unfinished = [job for job, _ in self._running.values()]
        for task in list(self._errands):
            task.cancel()
        await asyncio.gather(*self._errands, return_exceptions=True)
        self._running.clear()
        if unfinished:
            await in_database(leases.release)(unfinished)

    async def run_out(self) -> None:
        """Wait for the work in hand, and for all that follows from it."""
        while errands := self._errands - {self._ticking}:
            await asyncio.wait(errands)

    async def carry_on(self, session_id: UUID, change: Change) -> None:
        """After a change has been committed: say so, and start the model turns that it opened."""
        await announce.changed(session_id, change)
        self._start(change.jobs)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        # A fresh context, or the work would use the database thread of the request that began it.
        task = asyncio.create_task(work, context=contextvars.Context())
        self._errands.add(task)
        task.add_done_callback(self._errands.discard)
        return task

    async def take_up(self, tasks: Q) -> None:
        # Not what falls due while this waits for the database, when no lease can be renewed.
        due = tasks & Q(due_at__lte=database_time.now())
        self._start(await in_database(leases.claim_due)(set(self._running), due))

    async def tick(self) -> None:
        await self.take_up(leases.OF_THE_SITE)
        await onlookers.poll()

    async def choose(self, job: Job, model: LanguageModel) -> Move | None:
        """A model's move. None leaves the request open, for whoever takes it up next."""
        return await choosers.get(job.task.session.origin, model_seat.choose)(job, model)

    def _start(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self._running[job.task.pk] = job, self.spawn(self._run(job))

    async def _tick_forever(self) -> None:
        renewed, was_cut_off = time.monotonic(), False
        while True:
            began = time.monotonic()
            try:
                if was_cut_off:
                    await in_database(leases.make_up_for_outage)()
                    began = time.monotonic()
                if self._running and time.monotonic() - renewed > RENEW_SECONDS:
                    renewed = time.monotonic()
                    await self._renew()
                await self.tick()
                was_cut_off = time.monotonic() - began > STALLED_SECONDS
            except OperationalError as error:
                if not was_cut_off:
                    logger.error("Games are waiting for the database: %s", error)
                was_cut_off = True
            except Exception:
                was_cut_off = False
                logger.exception("The clock missed a tick")
            await asyncio.sleep(TICK_SECONDS)

    async def _renew(self) -> None:
        """Keep our leases, and stop paying for replies that nobody waits for."""
        running = dict(self._running)
        wanted = await in_database(leases.renew)(set(running))
        for task_id in (running.keys() - wanted - self._settling) & self._running.keys():
            running[task_id][1].cancel()

    async def _run(self, job: Job) -> None:
        task = job.task
        try:
            if held := leases.held(task):
                del self._running[task.pk]
                change = await outage.outlast(partial(in_database(record.land), task, *held))
            elif task.seat.model:
                move = await self.choose(job, task.seat.model)
                if move is None:
                    del self._running[task.pk]
                    await in_database(leases.release)([job])
                    return
                if stalls.leaves_open(job, move):
                    del self._running[task.pk]
                    await outage.outlast(partial(in_database(stalls.put_off), job, move))
                    await self.carry_on(task.session_id, Change())
                    return
                if held_moves.applies(task.session, job.request):
                    del self._running[task.pk]
                    hold = partial(in_database(held_moves.hold), task.session, job.game, task, move)
                    await outage.outlast(hold)
                    return
                self._settling.add(task.pk)
                change = await outage.outlast(partial(in_database(record.settle), task, move))
            else:
                del self._running[task.pk]
                change = await in_database(absence.time_out)(job)
            await self.carry_on(task.session_id, change)
        except Session.DoesNotExist:
            logger.info("%s was deleted while it was played", task.session)
        except Exception:
            logger.exception("%s in %s failed, and will be tried again", task, task.session)
        finally:
            # A task that was put down may have been taken up again by now.
            if task.pk in self._running and self._running[task.pk][0] is job:
                del self._running[task.pk]
                self._settling.discard(task.pk)


_site = Clock()
ensure_running, stop = _site.ensure_running, _site.stop
carry_on, spawn = _site.carry_on, _site.spawn
