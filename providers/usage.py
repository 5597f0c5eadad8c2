"""Spend, errors and latency, summed from the ledger's index a day at a time."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.core.cache import cache
from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from providers.models import ModelCall

BUCKET_MS = 10
# A call's row is completed when it ends, and none lasts longer than this.
LONGEST_CALL = timedelta(hours=1)
KEPT_SECONDS = 24 * 3600


@dataclass
class Usage:
    outcomes: Counter[str] = field(default_factory=Counter)
    first_tokens: Counter[int] = field(default_factory=Counter)
    tokens: int = 0
    cost: Decimal = Decimal(0)
    unpriced: int = 0
    fallbacks: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def calls(self) -> int:
        return self.outcomes.total()

    @property
    def errors(self) -> dict[str, int]:
        fine = (ModelCall.OK, *ModelCall.NO_RESULT)
        return {kind: count for kind, count in self.outcomes.most_common() if kind not in fine}

    @property
    def failed(self) -> int:
        return sum(self.errors.values())

    @property
    def p50(self) -> int | None:
        return self._first_token_ms(0.5)

    @property
    def p95(self) -> int | None:
        return self._first_token_ms(0.95)

    def _first_token_ms(self, share: float) -> int | None:
        left = share * self.first_tokens.total()
        for bucket, count in sorted(self.first_tokens.items()):
            if (left := left - count) <= 0:
                return bucket * BUCKET_MS
        return None


def by_model(day: date) -> dict[int, Usage]:
    """A day that is over is summed once and remembered."""
    start = datetime.combine(day, time(), UTC)
    if timezone.now() < start + timedelta(days=1) + LONGEST_CALL:
        return _summed(start)
    return cache.get_or_set(f"usage:{day}", lambda: _summed(start), KEPT_SECONDS) or {}


def _summed(start: datetime) -> dict[int, Usage]:
    calls = ModelCall.objects.filter(
        started_at__gte=start, started_at__lt=start + timedelta(days=1)
    )
    rows: Any = calls.values("model", "outcome", bucket=F("first_token_ms") / BUCKET_MS).annotate(
        calls=Count("*"),
        tokens=Sum(F("prompt_tokens") + F("reply_tokens"), default=0),
        dollars=Sum("cost", default=0),
        unpriced=Count("prompt_tokens", filter=Q(cost=None)),
        fallbacks=Count("stands_in_for"),
    )
    usages: dict[int, Usage] = defaultdict(Usage)
    for row in rows:
        usage = usages[row["model"]]
        usage.outcomes[row["outcome"]] += row["calls"]
        if row["bucket"] is not None:
            usage.first_tokens[row["bucket"]] += row["calls"]
        usage.tokens += row["tokens"]
        usage.cost += row["dollars"]
        usage.unpriced += row["unpriced"]
        usage.fallbacks += row["fallbacks"]
    return dict(usages)
