"""Observations gathered from a stream of games, at 16 bytes each, and the figures they give."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import nan
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from analysis.measures.measure import GAME_IN_SERIES, Measure
from analysis.records.record import PERSON, Record
from analysis.reports.clusters import Clusters
from analysis.reports.figures import Figure, Where
from analysis.reports.links import among
from analysis.statistics.clusters import Estimate
from analysis.statistics.pooling import pooled
from analysis.statistics.rates import Interval
from analysis.statistics.trends import slope
from games.models import Origin
from rogue.measures import Observation

BRIEFING, CONDITION, JUDGE, SUBJECT = "briefing", "condition", "judge", "subject"
_PEOPLE_ALONE = {"All models together": "All people together"}


def labels_of(observation: Observation, of_game: Where) -> dict[str, str]:
    return {**observation.by, SUBJECT: observation.subject, **of_game}


def matches(labels: Where, where: Where) -> bool:
    return all(labels.get(key) == value for key, value in where.items())


class _Column:
    """One measure's observations. Those with the same labels and chance are of one sort."""

    def __init__(self) -> None:
        self.games, self.sorts, self.values = array("i"), array("i"), array("d")
        self.numbers: dict[Hashable, dict[Hashable, int]] = defaultdict(dict)
        self.labels: list[Where] = []
        self.chances: list[float] = []
        self.failures: list[str] = []

    def add(self, observations: Iterable[Observation], game: int, of_game: Where) -> None:
        # A large report spends much of its time in this loop.
        numbers, sorts, values = self.numbers[tuple(of_game.values())], [], []
        for each in observations:
            key = (each.subject, each.chance, each.failure, *each.by.items())
            if (sort := numbers.get(key)) is None:
                sort = numbers[key] = len(self.labels)
                self.labels.append(labels_of(each, of_game))
                self.chances.append(nan if each.chance is None else each.chance)
                self.failures.append(each.failure)
            sorts.append(sort)
            values.append(nan if each.value is None else each.value)
        self.games.fromlist([game] * len(sorts))
        self.sorts.fromlist(sorts)
        self.values.fromlist(values)

    @cached_property
    def _by_label(self) -> dict[tuple[str, str], set[int]]:
        found = defaultdict(set)
        for sort, labels in enumerate(self.labels):
            for pair in labels.items():
                found[pair].add(sort)
        return dict(found)

    def sorts_where(self, where: Where) -> Iterable[int]:
        sets = [self._by_label.get(pair, set()) for pair in where.items()]
        return set.intersection(*sets) if sets else range(len(self.labels))

    def rows(self, where: Where) -> NDArray[np.intp]:
        wanted = np.zeros(len(self.labels), dtype=bool)
        wanted[list(self.sorts_where(where))] = True
        return np.flatnonzero(wanted[np.asarray(self.sorts)])

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        return np.bincount(np.asarray(self.sorts))

    def failures_where(self, where: Where) -> dict[str, int]:
        found: Counter[str] = Counter()
        for sort in self.sorts_where(where):
            if kind := self.failures[sort]:
                found[kind] += int(self._sizes[sort])
        return dict(sorted(found.items()))


class Observations:
    """Add every game first, then ask."""

    def __init__(self, link: Callable[[str, Where], str] = lambda measure, where: "") -> None:
        self.link = link
        self.briefings: set[str] = set()
        # By condition.
        self.briefings_of: dict[str, set[str]] = defaultdict(set)
        self._columns: dict[str, _Column] = defaultdict(_Column)
        self._clusters = Clusters()
        self._has_participants = False
        # Comparisons ask for the same few groups again and again.
        self._read = lru_cache(maxsize=64)(self._select)

    def add(self, record: Record, measures: Iterable[Measure], labels: Where) -> None:
        game = self._clusters.add(record)
        self.briefings.add(record.briefing)
        self.briefings_of[labels.get(CONDITION, "")].add(record.briefing)
        self._has_participants |= record.origin == Origin.ENROLLED
        labels = {BRIEFING: record.briefing, **labels}
        for measure in measures:
            self._columns[measure.name].add(measure.observe(record), game, labels)

    @property
    def has_series(self) -> bool:
        return self._clusters.has_series

    def cluster_of(self, record: Record) -> int:
        return self._clusters.deal_of(record)

    def levels(self, measure: Measure, key: str, where: Where) -> list[str]:
        """The values that a label takes, with numbers in their natural order."""
        column = self._columns[measure.name]
        seen = (column.labels[sort] for sort in column.sorts_where(where))
        return sorted({labels[key] for labels in seen if key in labels}, key=_natural)

    def estimate(self, measure: Measure, where: Where) -> Estimate:
        return self._read(measure, tuple(self.unpooled(measure, where).items()))[0]

    def trend(self, measure: Measure, where: Where) -> Estimate:
        games = self.levels(measure, GAME_IN_SERIES, where)
        return slope({int(n): self.estimate(measure, {**where, GAME_IN_SERIES: n}) for n in games})

    def figure(self, measure: Measure, where: Where, label: str) -> Figure:
        if (counted := self.unpooled(measure, where)) != where:
            label = _PEOPLE_ALONE.get(label, f"{label} (people)")
        found, chance = self._read(measure, tuple(counted.items()))
        interval, caveat = found.interval(), ""
        if found.total and not interval:
            caveat = self._clusters.alone(found.keys[0]) if found.clusters == 1 else "no_spread"
        return Figure(
            label=label,
            kind=measure.kind,
            value=found.value,
            count=round(found.sum) if measure.kind == "rate" else None,
            total=found.total,
            unscored=found.unscored,
            failures=self._columns[measure.name].failures_where(counted),
            clusters=found.clusters,
            low=interval.low if interval else None,
            high=interval.high if interval else None,
            chance=chance,
            caveat=caveat,
            where=dict(where),
            link=self.link(measure.name, counted),
        )

    def pooled(
        self, measure: Measure, where: Where, conditions: Sequence[str], label: str
    ) -> Figure:
        """The mean of the conditions' figures."""
        cells = [self.figure(measure, {**where, CONDITION: name}, label) for name in conditions]
        if len(cells) == 1:
            return cells[0]
        found = pooled([self.estimate(measure, cell.where) for cell in cells])
        interval, chances = found.interval(), [c.chance for c in cells if c.chance is not None]
        why = "thin_cell" if any(cell.clusters == 1 for cell in cells) else "no_spread"
        return replace(
            cells[0],
            value=found.value,
            count=None,
            total=sum(cell.total for cell in cells) if found.total else 0,
            unscored=found.unscored,
            failures=dict(sum((Counter(cell.failures) for cell in cells), Counter[str]())),
            clusters=found.clusters,
            low=interval.low if interval else None,
            high=interval.high if interval else None,
            chance=fmean(chances) if len(chances) == len(cells) else None,
            caveat=why if found.total and not interval else "",
            where=dict(where),
            link=among(self.link(measure.name, self.unpooled(measure, where)), conditions),
            pooled=tuple(conditions),
        )

    def unpooled(self, measure: Measure, where: Where) -> Where:
        """Where a study seats people beside models, a figure that names neither is the people's."""
        if not self._has_participants or SUBJECT in where:
            return where
        subjects = self.levels(measure, SUBJECT, {})
        return {**where, SUBJECT: PERSON} if PERSON in subjects and len(subjects) > 1 else where

    def _select(
        self, measure: Measure, where: tuple[tuple[str, str], ...]
    ) -> tuple[Estimate, float | None]:
        column = self._columns[measure.name]
        rows = column.rows(dict(where))
        values = np.asarray(column.values)[rows]
        chances = np.asarray(column.chances)[np.asarray(column.sorts)[rows[~np.isnan(values)]]]
        has_chance = len(chances) and not np.isnan(chances).any()
        games, scale = np.asarray(column.games)[rows], Interval(0.0, measure.most)
        return (
            self._clusters.estimate(games, values, measure.kind, scale),
            float(chances.mean()) if has_chance else None,
        )


def _natural(text: str) -> list[tuple[int, str]]:
    parts = re.split(r"([0-9]+)", text)
    return [(len(part) if number % 2 else 0, part) for number, part in enumerate(parts)]
