"""One figure from several cells of a design, each with the same weight.

Adding up the observations would let a condition that yields many of them outweigh the rest, and by
a different amount on each side of a comparison. That is how Simpson's paradox arises.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analysis.statistics.clusters import Estimate
from analysis.statistics.rates import LEVEL, Interval
from analysis.statistics.weighted import Weighted


@dataclass(frozen=True, eq=False)
class Pooled(Weighted):
    """The mean of its cells' values. A cluster that is left out leaves every cell that it is in."""

    cells: tuple[Estimate, ...] = ()

    def own_interval(self, level: float = LEVEL) -> Interval | None:
        return super().own_interval(level) if self._has_spread else None

    @property
    def varies(self) -> bool:
        return self._has_spread and super().varies

    @property
    def _has_spread(self) -> bool:
        return all(cell.clusters > 1 for cell in self.cells)

    @cached_property
    def _freedom(self) -> float:
        """Satterthwaite's, since a cell with few clusters weighs as much as any other."""
        sizes = np.array([cell._even_clusters for cell in self.cells])
        freedom = (1 / sizes).sum() ** 2 / (sizes**-2 / np.maximum(sizes - 1, 1)).sum()
        return min(float(freedom), self._even_clusters - 1)

    @cached_property
    def _rarer(self) -> NDArray[np.float64]:
        return self._by_cluster([cell._rarer for cell in self.cells])

    @cached_property
    def _shifts(self) -> NDArray[np.float64]:
        return self._by_cluster([cell._shifts for cell in self.cells])

    @cached_property
    def _variance(self) -> float:
        shifts = self._by_cluster([c._shifts * np.sqrt(1 - 1 / c.clusters) for c in self.cells])
        return float(shifts @ shifts)

    def _by_cluster(self, values: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
        places = np.searchsorted(self.keys, np.concatenate([cell.keys for cell in self.cells]))
        return np.bincount(places, np.concatenate(values)) / len(self.cells)


def pooled(cells: Sequence[Estimate]) -> Estimate:
    """It has no value unless every cell has one."""
    first, unscored = cells[0], sum(cell.unscored for cell in cells)
    if len(cells) == 1:
        return first
    if not all(cell.total for cell in cells):
        return Estimate(first.keys[:0], first.sums[:0], first.sizes[:0], first.kind, unscored)
    # The weights add up to Kish's effective sample size.
    each = len(cells) / sum(1 / cell.total for cell in cells)
    keys, places = np.unique(np.concatenate([cell.keys for cell in cells]), return_inverse=True)
    sums = np.bincount(places, np.concatenate([c.sums * (each / c.total) for c in cells]))
    sizes = np.bincount(places, np.concatenate([c.sizes * (each / c.total) for c in cells]))
    crossed = {
        sort: pooled([cell.crossed.get(sort, cell).uncrossed() for cell in cells])
        for sort in sorted({sort for cell in cells for sort in cell.crossed})
    }
    return Pooled(
        keys, sums.astype(float), sizes, first.kind, unscored, first.scale, crossed, tuple(cells)
    )
