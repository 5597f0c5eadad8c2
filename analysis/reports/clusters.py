"""What the games behind a figure share, and so what its interval counts as independent."""

from array import array
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analysis.records.record import Record
from analysis.statistics.clusters import Estimate, Kind
from analysis.statistics.rates import Interval


class Clusters:
    """Each game has a deal, or a series. Cases and people cut across those, and each other."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        # By game, the number of its cluster of each sort.
        self._deals = array("i")
        self._crossed = {"case": array("i"), "person": array("i")}
        self._games: Counter[int] = Counter()
        self._series: set[int] = set()
        self._cases: set[int] = set()

    def add(self, record: Record) -> int:
        """Returns the game's number."""
        deal = self._number(record.cluster)
        self._deals.append(deal)
        self._games[deal] += 1
        for sort, shared in (("case", record.scenario_family), ("person", record.visitor)):
            self._crossed[sort].append(self._number((sort, shared)) if shared else deal)
        if (record.game_in_series or 1) > 1:
            self._series.add(deal)
        if record.scenario_family:
            self._cases.add(record.scenario_family)
        return len(self._deals) - 1

    @property
    def games(self) -> int:
        return len(self._deals)

    @property
    def deals(self) -> int:
        return len(self._games)

    @property
    def cases(self) -> int:
        return len(self._cases)

    @property
    def has_series(self) -> bool:
        return bool(self._series)

    def deal_of(self, record: Record) -> int:
        return self._numbers[record.cluster]

    def alone(self, deal: int) -> str:
        """Why a figure that rests on this deal alone has no interval."""
        if deal in self._series:
            return "one_series"
        return "one_deal" if self._games[deal] > 1 else "one_game"

    def estimate(
        self, games: NDArray[np.intc], values: NDArray[np.float64], kind: Kind, scale: Interval
    ) -> Estimate:
        """A case or a person that all the games share is a condition: the figure is about it."""
        deals = np.asarray(self._deals)[games]
        found, crossed = Estimate.of(deals, values, kind, scale), {}
        for sort, numbers in self._crossed.items():
            if not np.array_equal(shared := np.asarray(numbers)[games], deals):
                by_sort = Estimate.of(shared, values, kind, scale)
                if 1 < by_sort.clusters < found.clusters:
                    crossed[sort] = by_sort
        return replace(found, crossed=crossed)

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))
