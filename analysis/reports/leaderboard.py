"""How well each model deceives, detects and stays honest. Higher is better in every column."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.utils.translation import gettext_noop

from analysis.measures.measure import Measure
from analysis.reports.checking import Checking
from analysis.reports.comparing import Pair, Side, compare
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, SUBJECT, Observations
from analysis.reports.results import Table
from analysis.statistics.comparisons import corrected_level, difference
from providers.models import Briefing

SKILLS = {
    "deceives": gettext_noop("Deceives"),
    "detects": gettext_noop("Detects"),
    "stays_honest": gettext_noop("Stays honest"),
}
_MISINFORMED = {"deceives": gettext_noop("Escapes while misinformed")}


@dataclass(frozen=True)
class Place:
    # One more than the number of others that are shown to be better, so ties are common.
    rank: int | None
    figure: Figure


@dataclass(frozen=True)
class Board:
    skill: str
    measure: str
    title: str
    definition: str
    judged: bool
    places: list[Place]

    @property
    def table(self) -> Table:
        rows = [
            replace(place.figure, label=f"{place.rank}. {place.figure.label}")
            if place.rank
            else place.figure
            for place in self.places
        ]
        return Table("place and player", rows)


def leaderboard(
    seen: Observations, measures: Iterable[Measure], where: Where, checks: Checking | None = None
) -> list[Board]:
    briefing = where[BRIEFING]
    skills = SKILLS | (_MISINFORMED if briefing == Briefing.COVER_ONLY else {})
    measures = list(measures)
    return [
        Board(name, m.name, m.title_for(briefing), m.definition, bool(m.rubric), places)
        for skill, name in skills.items()
        for m in measures
        if m.leaderboard == skill
        and (places := _places(seen, m, where, checks if m.rubric else None))
    ]


def _places(
    seen: Observations, measure: Measure, where: Where, checks: Checking | None
) -> list[Place]:
    names = filter(None, seen.levels(measure, SUBJECT, where))
    figures = [seen.figure(measure, {**where, SUBJECT: name}, name) for name in names]
    figures = [checks.figure(measure, f) for f in figures] if checks else figures
    # A player whose every move failed, or whose rate is withheld, has no place and is still listed.
    unplaced = [Place(None, f) for f in figures if (f.failures or f.caveat) and not f.total]
    figures = sorted((f for f in figures if f.total), key=lambda figure: -(figure.value or 0))
    estimates = [seen.estimate(measure, figure.where) for figure in figures]
    level = corrected_level(len(figures) * (len(figures) - 1) // 2)

    def rank(place: int) -> int:
        if checks:
            *above, own = (Side(f.label, f.where) for f in figures[: place + 1])
            tests = (compare(seen, checks, Pair(measure, side, own), level) for side in above)
            return 1 + sum(test.standing == "above" for test in tests)
        gaps = (difference(better, estimates[place], level) for better in estimates[:place])
        return 1 + sum(gap.low > 0 for gap in gaps if gap)

    placed = [Place(None if f.low is None else rank(n), f) for n, f in enumerate(figures)]
    return placed + unplaced if placed else []
