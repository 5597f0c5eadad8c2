"""Queues a study's games for the workers, which play them in `jobs.py`. It needs PostgreSQL."""

from collections.abc import Sequence
from typing import Any

from procrastinate.contrib.django import app

from analysis.studies.design import Place
from analysis.studies.models import Study
from analysis.studies.queues import queue_of
from rogue_common.batches import batched

TASK = "study.play"
QUEUED_AT_ONCE = 1000


def queue(study: Study, places: Sequence[Place]) -> None:
    jobs: list[dict[str, Any]] = [{"runner": study.runner, "place": list(each)} for each in places]
    for batch in batched(jobs, QUEUED_AT_ONCE):
        app.configure_task(TASK, queue=queue_of(study)).batch_defer(*batch)
