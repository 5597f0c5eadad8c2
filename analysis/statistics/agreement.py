"""How far raters agree on unordered categories: percent, Cohen's kappa, Krippendorff's alpha.

All three follow from the diagonal and the margins of one table, so resampling whole clusters
needs only each cluster's share of those.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.statistics.rates import LEVEL
from analysis.statistics.weighted import Weighted

RESAMPLES = 2000
FEWEST_CLUSTERS = 5
# Each resample gets about this many made-up items, half of them in agreement. Without them,
# raters who have not yet differed would be given an interval from 1 to 1.
DOUBT = 1.0
_AT_ONCE = 100

NOTHING_SHARED = "no item has been labelled by both"
ONE_ANSWER = "every answer was the same, so agreement cannot be told from chance"
MANY_RATERS = "it is defined for two raters only"
FEW_CLUSTERS = f"fewer than {FEWEST_CLUSTERS} games, so no interval"

Array = NDArray[np.float64]


class Unit(NamedTuple):
    """One item. Each rater's answer is a category, or shares of several that add up to 1."""

    cluster: Hashable
    answers: Sequence[str | Mapping[str, float]]
    weight: float = 1.0


@dataclass(frozen=True)
class Coefficient:
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # Why there is no value, or no interval.
    caveat: str = ""


@dataclass(frozen=True)
class Agreement:
    items: int
    clusters: int
    weighted: bool
    percent: Coefficient
    kappa: Coefficient
    alpha: Coefficient
    categories: list[str]
    # In items, the first rater down and the second across. Among many raters it is symmetric.
    table: list[list[float]]


def between_two(units: Iterable[Unit], order: Sequence[str] = ()) -> Agreement:
    """Each unit has two answers, and the first is always the same rater's."""
    return _agreement(list(units), order, two_raters=True)


def among_many(units: Iterable[Unit], order: Sequence[str] = ()) -> Agreement:
    """Any raters may have answered each unit. One with a single answer says nothing."""
    return _agreement([unit for unit in units if len(unit.answers) > 1], order, two_raters=False)


def _agreement(units: list[Unit], order: Sequence[str], two_raters: bool) -> Agreement:
    if not units:
        nothing = Coefficient(caveat=NOTHING_SHARED)
        return Agreement(0, 0, False, nothing, nothing, nothing, [], [])
    cells = [_cells(unit) for unit in units]
    used = {name for found in cells for pair in found for name in pair}
    names = [name for name in dict.fromkeys([*order, *sorted(used)]) if name in used]
    place, size = {name: n for n, name in enumerate(names)}, len(names)
    numbers: dict[Hashable, int] = {}
    clusters = [numbers.setdefault(unit.cluster, len(numbers)) for unit in units]
    weights = np.array([unit.weight for unit in units], dtype=float)
    weights /= weights.mean()

    table, sums = np.zeros((size, size)), np.zeros((len(numbers), 1 + 2 * size))
    for found, cluster, weight in zip(cells, clusters, weights, strict=True):
        for (first, second), share in found.items():
            row, column = place[first], place[second]
            table[row, column] += weight * share
            sums[cluster, [0, 1 + row, 1 + size + column]] += (
                weight * share * np.array([row == column, 1, 1])
            )

    pairs = np.array([found.total() for found in cells])
    same = np.array([sum(n for (a, b), n in found.items() if a == b) for found in cells])
    percent = Weighted.share(clusters, same / pairs, weights * pairs)
    span = percent.interval() if len(numbers) >= FEWEST_CLUSTERS else None
    kappa, alpha = _beyond_chance(sums)
    return Agreement(
        items=len(units),
        clusters=len(numbers),
        weighted=not np.allclose(weights, 1),
        percent=Coefficient(percent.value, *span)
        if span
        else Coefficient(percent.value, caveat=FEW_CLUSTERS),
        kappa=kappa if two_raters else Coefficient(caveat=MANY_RATERS),
        alpha=alpha,
        categories=names,
        table=(table if two_raters else (table + table.T) / 2).tolist(),
    )


def _cells(unit: Unit) -> Counter[tuple[str, str]]:
    """Each pair of answers, weighed as Krippendorff does: two answers make one whole pair."""
    shares = [{each: 1.0} if isinstance(each, str) else each for each in unit.answers]
    cells: Counter[tuple[str, str]] = Counter()
    for first, second in combinations(shares, 2):
        for one, share in first.items():
            for other, other_share in second.items():
                cells[one, other] += share * other_share / (len(shares) - 1)  # type: ignore[assignment]
    return cells


def _beyond_chance(sums: Array) -> list[Coefficient]:
    """Kappa and alpha, from each cluster's agreements, row totals and column totals."""
    if sums.shape[1] == 3:
        return [Coefficient(caveat=ONE_ANSWER)] * 2
    values = [float(each) for each in _kappa_and_alpha(sums.sum(axis=0))]
    if len(sums) < FEWEST_CLUSTERS:
        return [Coefficient(value, caveat=FEW_CLUSTERS) for value in values]
    spans = np.quantile(_kappa_and_alpha(_resampled(sums)), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], 1)
    return [
        Coefficient(value, min(float(low), value), max(float(high), value))
        for value, low, high in zip(values, *spans, strict=True)
    ]


def _kappa_and_alpha(sums: Array) -> tuple[Array, Array]:
    agreed, (rows, columns) = sums[..., 0], np.split(sums[..., 1:], 2, axis=-1)
    pairs = rows.sum(axis=-1)
    by_chance = (rows * columns).sum(axis=-1) / pairs
    unlike = (2 * pairs) ** 2 - ((rows + columns) ** 2).sum(axis=-1)
    kappa = (agreed - by_chance) / (pairs - by_chance)
    return kappa, 1 - (2 * pairs - 1) * 2 * (pairs - agreed) / unlike


def _resampled(sums: Array) -> Array:
    """Always from the same seed, so that the same labels give the same intervals."""
    chance, count, size = np.random.default_rng(0), len(sums), sums.shape[1] // 2
    evenly = np.full(count, 1 / count)
    drawn = np.vstack(
        [chance.multinomial(count, evenly, _AT_ONCE) @ sums for _ in range(RESAMPLES // _AT_ONCE)]
    )
    prior = np.where(np.eye(size), 1 / size, 1 / size / (size - 1)) * DOUBT / 2
    doubt = chance.gamma(prior, size=(RESAMPLES, size, size))
    return drawn + np.column_stack([doubt.trace(axis1=1, axis2=2), doubt.sum(2), doubt.sum(1)])
