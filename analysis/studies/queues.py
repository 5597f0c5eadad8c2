"""Which workers may play a study. One with files beside its plan has a queue of its own."""

import logging
import socket

from analysis.studies.control import Venue
from analysis.studies.models import Study, StudyStatus
from analysis.studies.plan_files import PlanFiles

QUEUE = "studies"

logger = logging.getLogger(__name__)


def queue_of(study: Study) -> str:
    return f"{QUEUE}.{study.runner}" if study.snapshot.get("files") else QUEUE


class Queues:
    """One worker's. It says once why it passes over a study."""

    def __init__(self) -> None:
        self._lacking: dict[str, list[str]] = {}

    def now(self) -> list[str]:
        studies = Study.objects.filter(status=StudyStatus.RUNNING, runner__startswith=Venue.WORKERS)
        for study in studies.filter(snapshot__has_key="files").exclude(runner__in=self._lacking):
            lacking = self._lacking[study.runner] = PlanFiles(study.name, study.snapshot).lacking()
            if lacking:
                logger.warning(
                    "The worker on %s leaves the study “%s” to others, since it lacks the same %s. "
                    "To play it here, copy the plan's folder and add --plan FILE.",
                    *(socket.gethostname(), study, ", ".join(lacking)),
                )
        # A run that has ended keeps its place, so that its leftover jobs are cleared.
        ours = (runner for runner, lacking in self._lacking.items() if not lacking)
        return [QUEUE, *(f"{QUEUE}.{runner}" for runner in ours)]
