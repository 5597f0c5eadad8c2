"""A judge's rate, corrected by people's answers to a random sample of the same items.

The corrected rate is p·a + (1 − p)·b. The judge counted a share p of all the items; people
counted a share a of the sampled items that it counted, and b of those that it did not. Each of the
three has its own interval, and they are joined as Newcombe joins two for a difference.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from analysis.statistics.clusters import Estimate
from analysis.statistics.rates import LEVEL, Interval, mover
from analysis.statistics.weighted import Weighted

# Where there are fewer than these, all of them will do.
FEWEST_ITEMS, FEWEST_A_SIDE = 20, 5


class Checked(NamedTuple):
    """One sampled item. `people` is the share of its labellers who would count it."""

    cluster: int
    judge: bool
    people: float
    weight: float = 1.0


@dataclass(frozen=True)
class Correction:
    # The sampled items that it rests on.
    items: int
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # Why there is none.
    caveat: str = ""

    @property
    def interval(self) -> Interval:
        assert self.low is not None and self.high is not None
        return Interval(self.low, self.high)


def corrected(
    judged: Estimate, sample: Sequence[Checked], items: int | None = None, level: float = LEVEL
) -> Correction:
    """`items` is the number of different ones, where two samples may have drawn the same."""
    items = len(sample) if items is None else items
    fewest = min(FEWEST_ITEMS, judged.total) or FEWEST_ITEMS
    if judged.value is None or items < fewest:
        return Correction(items, caveat=f"needs {fewest} sampled item{'s' * (fewest > 1)}")
    parts: list[tuple[Estimate, float]] = []
    shares = {True: 0.0, False: 0.0}
    for counted, share in ((True, judged.value), (False, 1 - judged.value)):
        side = [each for each in sample if each.judge == counted]
        if len(side) < (fewest := min(FEWEST_A_SIDE, round(share * judged.total))):
            which = "counted" if counted else "did not count"
            return Correction(items, caveat=f"needs {fewest} that the judge {which}")
        if share:
            clusters, _, people, weights = zip(*side, strict=True)
            parts.append((Weighted.share(clusters, people, weights), share))
            shares[counted] = parts[-1][0].value or 0.0
        else:
            # The judge never gave this answer here. If it did, it might well be right.
            shares[counted] = float(counted)
    value = judged.value * shares[True] + (1 - judged.value) * shares[False]
    parts.append((judged, shares[True] - shares[False]))

    moves = []
    for part, slope in parts:
        if (span := part.interval(level)) is None:
            return Correction(items, caveat="needs items from more than one game or series")
        moves.append(sorted(slope * (end - (part.value or 0)) for end in span))
    signs = np.sign([slope for _, slope in parts])
    together = np.array([[one.correlation(other) for other, _ in parts] for one, _ in parts])
    # A correlation that would narrow the interval is too loosely known to be relied on.
    together = np.maximum(together * np.outer(signs, signs), np.eye(len(parts)))
    down, up = (float(np.sqrt(move @ together @ move)) for move in np.transpose(moves))
    return Correction(items, value, max(value - down, 0.0), min(value + up, 1.0))


def corrected_sum(
    weights: Sequence[float], parts: Sequence[Correction], judged: Sequence[Estimate]
) -> Interval:
    """The correlations are those of the judge's own rates, so they are only allowed to widen."""
    correlations = {
        (one, other): correlation
        for one, other in combinations(range(len(judged)), 2)
        if (correlation := judged[one].correlation(judged[other])) * weights[one] * weights[other]
        > 0
    }
    values, intervals = [part.value or 0 for part in parts], [part.interval for part in parts]
    return mover(weights, values, intervals, correlations)
