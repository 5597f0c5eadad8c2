"""Plays the studies that were started in the admin, inside the site's process."""

from analysis.studies import control
from analysis.studies.models import Study, StudyStatus
from analysis.studies.people import monitoring
from analysis.studies.run import play_here
from analysis.studies.runner import keep_playing
from games.live import clock


async def attend() -> None:
    """Runs until it is cancelled. A study that was running carries on at the next start."""
    clock.spawn(monitoring.attend())
    if not control.has_workers():
        await keep_playing(_waiting, play_here)


def _waiting() -> dict[str, Study]:
    ours = Study.objects.filter(status=StudyStatus.RUNNING, runner__startswith=control.Venue.SITE)
    return {study.runner: study for study in ours}
