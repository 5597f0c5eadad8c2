"""Counts out of a total, and what they allow one to say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple, Self

Standing = Literal["above", "below", "unclear"]
Sameness = Literal["within", "beyond", "unclear"]
LEVEL = 0.95


class Interval(NamedTuple):
    low: float
    high: float

    def against(self, level: float) -> Standing:
        return "above" if self.low > level else "below" if self.high < level else "unclear"

    def within(self, margin: float) -> Sameness:
        if -margin < self.low and self.high < margin:
            return "within"
        return "beyond" if self.low > margin or self.high < -margin else "unclear"


@dataclass(frozen=True)
class Rate:
    """`count` of `total` observations. `unscored` ones are in neither."""

    count: int
    total: int
    unscored: int = 0
    # How many independent observations they are worth, if they are not independent.
    worth: float | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.count <= self.total:
            raise ValueError(f"{self.count} of {self.total} is not a rate.")

    @classmethod
    def of(cls, observations: Iterable[bool | None]) -> Self:
        seen = list(observations)
        unscored = seen.count(None)
        return cls(seen.count(True), len(seen) - unscored, unscored)

    @property
    def share(self) -> float | None:
        return self.count / self.total if self.total else None

    @cached_property
    def interval(self) -> Interval:
        """With nothing scored, the rate may be anything."""
        if self.share is None:
            return Interval(0.0, 1.0)
        return wilson(self.share, self.worth or self.total)

    def __str__(self) -> str:
        if not self.total:
            return "unscored"
        low, high = self.interval
        return f"{self.count} of {self.total} ({self.share:.0%}; {low:.0%} to {high:.0%})"


def difference(first: Rate, second: Rate) -> Interval:
    """Newcombe's interval for `first` minus `second`, from independent groups."""
    if first.share is None or second.share is None:
        return Interval(-1.0, 1.0)
    return mover([1, -1], [first.share, second.share], [first.interval, second.interval], {})


def wilson(rate: float, total: float, level: float = LEVEL) -> Interval:
    """Written out because SciPy's takes whole numbers only, and an effective total is not one."""
    pull = normal_quantile(level) ** 2 / total
    middle = rate + pull / 2
    reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return Interval(
        (middle - reach) / (1 + pull) if rate > 0 else 0.0,
        (middle + reach) / (1 + pull) if rate < 1 else 1.0,
    )


def mover(
    weights: Sequence[float],
    values: Sequence[float],
    intervals: Sequence[Interval],
    correlations: Mapping[tuple[int, int], float],
) -> Interval:
    """The interval of a weighted sum, built from its terms' own. Correlations are by their places.

    It is the method of variance estimates recovery, of which Newcombe's is the case of two rates.
    """
    value = sum(weight * each for weight, each in zip(weights, values, strict=True))

    def reach(upwards: bool) -> float:
        moves = [
            weight * (ends.high - each if (weight > 0) == upwards else each - ends.low)
            for weight, each, ends in zip(weights, values, intervals, strict=True)
        ]
        together = sum(r * moves[one] * moves[other] for (one, other), r in correlations.items())
        return sqrt(max(sum(move * move for move in moves) + 2 * together, 0))

    return Interval(value - reach(False), value + reach(True))


def widened(value: float, own: Interval, others: Iterable[Interval], bounds: Interval) -> Interval:
    """`own`, with what each of the other ways to cluster the same data adds to its variance.

    This is the two-way clustering of Cameron, Gelbach and Miller, on each side of the value, and
    with nothing ever taken away.
    """
    if not (others := list(others)):
        return own

    def reach(side: int) -> float:
        least = (own[side] - value) ** 2
        return sqrt(least + sum(max((each[side] - value) ** 2 - least, 0) for each in others))

    return Interval(max(value - reach(0), bounds.low), min(value + reach(1), bounds.high))


def normal_quantile(level: float) -> float:
    """Two-sided."""
    return NormalDist().inv_cdf((1 + level) / 2)
