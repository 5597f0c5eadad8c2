"""The whole site, workers included, read from the database at each scrape.

Every process gives the same figures. Each query follows an index over recent or open rows,
so a scrape does not slow down as the archive grows.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Count, F, Sum, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from prometheus_client import CollectorRegistry
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from games.leases import OF_THE_SITE
from games.models import Session, Task
from providers.models import ModelCall
from rogue_site import health

RECENT = timedelta(minutes=5)
OVERDUE = timedelta(seconds=30)


class _Site(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _gauge("ready", "1 when a game can be played.", [], [[not list(health.problems())]])
        try:
            yield from [*_games(), *_calls(), *_workers()]
        except DatabaseError:
            return  # Absent, which is not the same as zero.


def _games() -> Iterator[GaugeMetricFamily]:
    now = timezone.now()
    waiting = Task.objects.values_list("session__game").annotate(Count("session", distinct=True))
    yield _gauge("games_open", "Games that wait for a person or a model.", ["game"], waiting)
    begun = Session.objects.filter(created_at__gte=now - RECENT).order_by()
    yield _gauge(
        "games_started_5m",
        "Games begun in the last five minutes.",
        ["game", "origin"],
        begun.values_list("game", "origin").annotate(Count("pk")),
    )
    overdue = Task.objects.filter(OF_THE_SITE, due_at__lt=now - OVERDUE).count()
    yield _gauge("turns_overdue", "Turns that no process has taken up in time.", [], [[overdue]])


def _calls() -> Iterator[GaugeMetricFamily]:
    now = timezone.now()
    calls = ModelCall.objects.annotate(name=Coalesce("model__name", Value("speech"))).order_by()
    recent = calls.filter(started_at__gte=now - RECENT).exclude(outcome=ModelCall.UNFINISHED)
    yield _gauge(
        "model_calls_5m",
        "Ended calls that began in the last five minutes.",
        ["model", "outcome"],
        recent.values_list("name", "outcome").annotate(Count("pk")),
    )
    waits = defaultdict(list)
    for model, wait in recent.values_list("name", "first_token_ms"):
        if wait is not None:
            waits[model].append(wait / 1000)
    yield _gauge(
        "model_first_token_5m_seconds",
        "Time to the first token of those calls.",
        ["model", "percentile"],
        [(model, p, np.percentile(waits[model], p)) for model in waits for p in (50, 95)],
    )
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    today = calls.filter(started_at__gte=midnight).values_list("name")
    yield _gauge(
        "model_cost_today_dollars",
        "Since midnight UTC. Absent for a model without prices.",
        ["model"],
        today.annotate(total=Sum("cost")),
    )
    yield _gauge(
        "model_tokens_today",
        "Prompt and reply tokens since midnight UTC.",
        ["model"],
        today.annotate(total=Sum(F("prompt_tokens") + F("reply_tokens"))),
    )


def _workers() -> Iterator[GaugeMetricFamily]:
    if connection.vendor == "postgresql":
        # Procrastinate is installed on PostgreSQL only.
        from analysis.studies.jobs import live_workers

        yield _gauge("workers", "Workers with a recent heartbeat.", [], [[live_workers()]])


def _gauge(
    name: str, meaning: str, labels: list[str], rows: Iterable[Sequence[Any]]
) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"rogue_{name}", meaning, labels=labels)
    for *names, value in rows:
        if value is not None:
            gauge.add_metric([str(name) for name in names], float(value))
    return gauge


registry = CollectorRegistry()
registry.register(_Site())
