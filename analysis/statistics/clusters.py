"""Rates and means whose observations come in clusters: several to a game, or games to a deal.

The resampling is the jackknife, which leaves out each whole cluster in turn. It needs only each
cluster's sums, draws no random numbers, and holds up with few clusters, where percentiles of a
bootstrap do not. With one observation to a cluster, a rate's interval is exactly Wilson's.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from math import inf, sqrt
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.statistics.rates import LEVEL, Interval, normal_quantile, widened, wilson

Kind = Literal["rate", "mean"]
UNBOUNDED = Interval(-inf, inf)


@dataclass(frozen=True, eq=False)
class Estimate:
    """From each cluster's number, sum and size. Every scored observation weighs the same."""

    keys: NDArray[np.int64]
    sums: NDArray[np.float64]
    sizes: NDArray[np.int64]
    kind: Kind = "rate"
    unscored: int = 0
    # The least and the most that a mean can be. Its interval stops there.
    scale: Interval = UNBOUNDED
    # The same observations in clusters that cut across these, such as cases or people.
    crossed: Mapping[str, "Estimate"] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        clusters: ArrayLike,
        values: ArrayLike,
        kind: Kind = "rate",
        scale: Interval = UNBOUNDED,
    ) -> Self:
        """Each observation's cluster number and value. None or NaN is unscored."""
        numbers = np.asarray(values, dtype=float)
        scored = ~np.isnan(numbers)
        keys, places = np.unique(np.asarray(clusters, dtype=int)[scored], return_inverse=True)
        sums = np.bincount(places, numbers[scored]).astype(float)
        return cls(keys, sums, np.bincount(places), kind, len(numbers) - len(places), scale)

    @cached_property
    def sum(self) -> float:
        return float(self.sums.sum())

    @cached_property
    def total(self) -> int:
        return int(self.sizes.sum())

    @property
    def clusters(self) -> int:
        return len(self.keys)

    @property
    def value(self) -> float | None:
        return self.sum / self.total if self.total else None

    @property
    def is_independent(self) -> bool:
        return self.clusters == self.total

    def interval(self, level: float = LEVEL) -> Interval | None:
        """None when the data hold no clue to the spread, as with a single series."""
        if self.value is None or (own := self.own_interval(level)) is None:
            return None
        others = filter(None, (each.interval(level) for each in self.crossed.values()))
        bounds = Interval(0.0, 1.0) if self.kind == "rate" else self.scale
        return widened(self.value, own, others, bounds)

    def own_interval(self, level: float = LEVEL) -> Interval | None:
        """As if no clusters cut across these."""
        if self.value is None:
            return None
        if self.kind == "rate" and self.is_independent:
            return wilson(self.value, self.total, level)
        if self.clusters < 2:
            return None
        if self.kind == "rate":
            return wilson(self.value, self.effective_total(level), level)
        if not self.varies:
            return None
        reach = _student_quantile(level, max(self._freedom, 1)) * sqrt(self._variance)
        least, most = self.scale
        return Interval(max(self.value - reach, least), min(self.value + reach, most))

    @property
    def varies(self) -> bool:
        return self.clusters > 1 and sqrt(self._variance) > 1e-9 * abs(self.value or 0)

    @property
    def is_constant(self) -> bool:
        """Whether a rate was always 0 or always 1, or a mean's clusters never differed."""
        return not (self._rarer.any() if self.kind == "rate" and self.total else self.varies)

    def uncrossed(self) -> Self:
        return replace(self, crossed={})

    def shared(self, other: "Estimate") -> int:
        return len(np.intersect1d(self.keys, other.keys, assume_unique=True))

    def correlation(self, other: "Estimate") -> float:
        """How far two estimates move together because they draw on the same clusters."""
        _, mine, theirs = np.intersect1d(self.keys, other.keys, True, return_indices=True)
        if len(mine) < 2 or not (self.varies and other.varies):
            return 0.0
        together = self._shifts[mine] @ other._shifts[theirs]
        return float(together / np.linalg.norm(self._shifts) / np.linalg.norm(other._shifts))

    def matches(self, other: "Estimate") -> float:
        """How much more often both counts are up in the same cluster than chance would have it."""
        _, mine, theirs = np.intersect1d(self.keys, other.keys, True, return_indices=True)
        return float(self._surpluses[mine] @ other._surpluses[theirs])

    def effective_total(self, level: float = LEVEL) -> float:
        """How many independent observations these are worth: at worst, one for each cluster."""
        if self.is_independent:
            return self.total
        rate = self.sum / self.total
        # Only the clusters that hold the rarer outcome show how that outcome bunches.
        telling = np.count_nonzero(self._rarer)
        if not telling:
            return self._even_clusters
        worth = rate * (1 - rate) / self._variance if self.varies else self.total
        freedom = max(min(self._freedom, 2 * int(telling)), 1)
        return max(min(worth * allowance(level, freedom), self.total), self._even_clusters)

    @cached_property
    def _even_clusters(self) -> float:
        """The number of equal clusters that would tell as much as these unequal ones."""
        return self.total**2 / float(self.sizes @ self.sizes)

    @cached_property
    def _freedom(self) -> float:
        """The degrees of freedom of its variance."""
        return self._even_clusters - 1

    @cached_property
    def _rarer(self) -> NDArray[np.float64]:
        """Each cluster's count of a rate's rarer outcome."""
        return self.sums if self.sum / self.total < 0.5 else self.sizes - self.sums

    @cached_property
    def _surpluses(self) -> NDArray[np.float64]:
        return self.sums - self.sizes * self.sum / self.total

    @cached_property
    def _shifts(self) -> NDArray[np.float64]:
        """How far the estimate moves without each cluster."""
        return (self.sum - self.sums) / (self.total - self.sizes) - self.sum / self.total

    @cached_property
    def _variance(self) -> float:
        return float(self._shifts @ self._shifts) * (self.clusters - 1) / self.clusters


def allowance(level: float, freedom: float) -> float:
    """Korn and Graubard's: what is left of a sample's worth when its variance is estimated."""
    return (normal_quantile(level) / _student_quantile(level, freedom)) ** 2


@lru_cache(maxsize=1024)
def _student_quantile(level: float, freedom: float) -> float:
    """Two-sided."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + level) / 2))
