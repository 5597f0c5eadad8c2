"""Queues a study's games for the workers, which play them in `jobs.py`. It needs PostgreSQL."""

from collections.abc import Sequence
from typing import Any

from procrastinate.contrib.django import app

from analysis.studies.design import Place
from analysis.studies.models import Study

QUEUE = "studies"
TASK = "study.play"
QUEUED_AT_ONCE = 1000


def queue(study: Study, places: Sequence[Place]) -> None:
    for start in range(0, len(places), QUEUED_AT_ONCE):
        batch: list[dict[str, Any]] = [
            {"runner": study.runner, "place": list(place)}
            for place in places[start : start + QUEUED_AT_ONCE]
        ]
        app.configure_task(TASK, queue=QUEUE).batch_defer(*batch)
