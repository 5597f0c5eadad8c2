"""Plays the studies that were started in the admin, inside the site's process."""

import asyncio
import logging

from channels.db import database_sync_to_async as in_database

from analysis.studies import control
from analysis.studies.models import Study, StudyStatus
from analysis.studies.people import monitoring
from analysis.studies.run import play_here
from games.live import clock

LOOK_SECONDS = 1.0

logger = logging.getLogger(__name__)


async def attend() -> None:
    """Runs until it is cancelled. A study that was running carries on at the next start."""
    clock.spawn(monitoring.attend())
    if control.has_workers():
        return
    playing: dict[str, asyncio.Task[None]] = {}
    while True:
        playing = {runner: task for runner, task in playing.items() if not task.done()}
        try:
            for study in await in_database(_waiting)(list(playing)):
                playing[study.runner] = clock.spawn(play_here(study))
        except Exception:
            logger.exception("The studies could not be read")
        await asyncio.sleep(LOOK_SECONDS)


def _waiting(taken: list[str]) -> list[Study]:
    ours = Study.objects.filter(status=StudyStatus.RUNNING, runner__startswith=control.Venue.SITE)
    return list(ours.exclude(runner__in=taken))
