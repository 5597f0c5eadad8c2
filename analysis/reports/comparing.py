"""A figure compared with another, with chance, or with itself over a series, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from statistics import fmean
from typing import Literal, NamedTuple

from django.utils.translation import gettext_noop as _

from analysis.measures.measure import Measure
from analysis.reports import comparison_sentences as words
from analysis.reports.checking import Checking
from analysis.reports.figures import CAVEATS, Figure, Where, number, signed
from analysis.reports.model_mix import shift_with_one_mix
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.statistics.clusters import Estimate
from analysis.statistics.comparisons import contrast, fisher, margin_level
from analysis.statistics.correction import Correction, corrected_sum
from analysis.statistics.pooling import pooled
from analysis.statistics.rates import LEVEL, Interval, Sameness
from providers.models import Briefing

# Of a pair's sides, and then of the same pair under the second level.
_SIGNS = (1, -1, -1, 1)


class Side(NamedTuple):
    label: str
    where: Where
    # Those that it is pooled over, in the order of the pair's strata.
    conditions: tuple[str, ...] = ()
    # In place of the pair's.
    measure: Measure | None = None

    @property
    def cells(self) -> list[Where]:
        return [{**self.where, CONDITION: name} for name in self.conditions] or [self.where]


class Pair(NamedTuple):
    measure: Measure
    first: Side
    # None stands for chance, or for no trend.
    second: Side | None = None
    # Whether it is about how the sides change over a series.
    is_trend: bool = False
    # For a difference of differences: the two levels, and the same sides under the second.
    across: tuple[str, ...] = ()
    others: tuple[Side, ...] = ()
    # The names of what the sides are pooled over.
    strata: tuple[str, ...] = ()
    # A difference within it counts as none.
    margin: float | None = None
    # Sentences on what it is confined to and pooled over.
    scope: tuple[str, ...] = ()
    # As its hypothesis is.
    is_plain: bool = True
    # Whether its interval must also hold with each model's share the same on every side.
    allows_for_mix: bool = False

    @property
    def sides(self) -> list[Side]:
        return [side for side in (self.first, self.second, *self.others) if side]


@dataclass(frozen=True)
class Gap:
    """A difference or a slope."""

    label: str
    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Comparison:
    measure: str
    title: str
    judged: bool
    first: Figure
    # None when the first is compared with chance, or this is its trend.
    second: Figure | None
    is_trend: bool
    # The first minus the second, or its change from one game to the next; its interval at `level`.
    gap: float | None
    low: float | None
    high: float | None
    level: float
    standing: Literal["above", "below", "unclear", "unknown"]
    # Two-sided and uncorrected; only where no game is counted twice.
    fisher_p: float | None
    sentence: str
    # Why it was not tested, although it has figures.
    withheld: str
    # The same two figures under the second level. `gap` is then a difference of differences.
    others: list[Figure]
    # What `gap` is made of, with 95% intervals: two differences, two slopes, or one a stratum.
    parts: list[Gap]
    # The second side's, where that is another.
    other_measure: str
    allows_for_mix: bool
    margin: float | None
    # How the interval stands to the margin; blank without either.
    sameness: Sameness | Literal[""]
    is_plain: bool

    @property
    def sides(self) -> list[Figure]:
        return [side for side in (self.first, self.second, *self.others) if side]

    @property
    def measures(self) -> list[str]:
        return list(filter(None, [self.measure, self.other_measure]))

    @property
    def lacks_a_side(self) -> bool:
        return any(side.value is None for side in self.sides)

    @property
    def gap_name(self) -> str:
        if self.others:
            return "Difference of differences"
        if self.is_trend:
            return "Difference of slopes" if self.second else "Change from one game to the next"
        return "Difference" if self.second else "Difference from chance"

    @property
    def amount(self) -> str:
        return "" if self.gap is None else words.amount_of_gap(self.gap, self.first)

    @property
    def span(self) -> str:
        if self.low is None or self.high is None:
            return ""
        low, high = (signed(end, self.first.kind) for end in (self.low, self.high))
        return Sentence.of(_("%(low)s to %(high)s"), low=low, high=high)

    @property
    def level_amount(self) -> str:
        return f"{round(self.level * 100, 3):g}%"

    @property
    def p_amount(self) -> str:
        if self.fisher_p is None:
            return ""
        return "p < 0.001" if self.fisher_p < 0.001 else f"p = {number(round(self.fisher_p, 3))}"


class _Test(NamedTuple):
    figures: list[Figure]
    # For each side, its rate, mean or slope.
    terms: list[Estimate]
    is_corrected: bool
    gap: float | None
    interval: Interval | None
    withheld: str


def compare(
    seen: Observations, checks: Checking, pair: Pair, level: float = LEVEL, withheld: str = ""
) -> Comparison:
    """With a reason to withhold the test, it gives the figures and says nothing of their gap."""
    level = margin_level(level) if pair.margin else level
    test, title = _test(seen, checks, pair, level, withheld), _title(seen, pair)
    if test.is_corrected:
        title = Sentence.of(_("%(title)s (corrected rate)"), title=title)
    parts = []
    for label, part in _parts(pair):
        own = _test(seen, checks, part, LEVEL, test.withheld)
        low, high = own.interval or (None, None)
        parts.append(Gap(label, own.gap, low, high))
    interval, (first, *others) = test.interval, test.figures
    is_exact = len(others) == 1 and not (test.withheld or test.is_corrected or pair.strata)
    other = pair.second.measure if pair.second else None
    found = Comparison(
        measure=pair.measure.name,
        title=title,
        judged=bool(pair.measure.rubric or (other and other.rubric)),
        first=first,
        second=others[0] if others else None,
        is_trend=pair.is_trend,
        gap=test.gap,
        low=interval.low if interval else None,
        high=interval.high if interval else None,
        level=level,
        standing=interval.against(0) if interval else "unknown",
        fisher_p=fisher(*test.terms) if is_exact and not pair.margin else None,
        sentence="",
        withheld=test.withheld,
        others=others[1:],
        parts=parts,
        other_measure=other.name if other else "",
        allows_for_mix=pair.allows_for_mix,
        margin=pair.margin,
        sameness=interval.within(pair.margin) if interval and pair.margin else "",
        is_plain=pair.is_plain,
    )
    sentence = _sentence(seen, pair, found, test.terms)
    margin = words.on_margin(found.sameness, words.amount_of_margin(pair.margin or 0, first))
    for following in (margin, *pair.scope):
        sentence = words.followed(sentence, following)
    return replace(found, sentence=sentence)


def figure_of(seen: Observations, pair: Pair, side: Side, label: str) -> Figure:
    measure = side.measure or pair.measure
    if side.conditions:
        return seen.pooled(measure, side.where, side.conditions, label)
    return seen.figure(measure, side.where, label)


def side_labels(pair: Pair) -> list[str]:
    if not pair.across:
        return [side.label for side in pair.sides]
    return [f"{side.label} · {pair.across[at // 2]}" for at, side in enumerate(pair.sides)]


def condition_pairs(measure: Measure, conditions: Sequence[str], where: Where) -> list[Pair]:
    """Each condition against the first."""
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions]
    return [Pair(measure, side, sides[0]) for side in sides[1:]]


def model_pairs(measure: Measure, models: Sequence[str], where: Where) -> list[Pair]:
    sides = [Side(name, {**where, SUBJECT: name}) for name in models if name]
    return [Pair(measure, *two) for two in combinations(sides, 2)]


def trends(measure: Measure, conditions: Sequence[str], where: Where) -> list[Pair]:
    """One for each condition."""
    sides = [Side(name, {**where, CONDITION: name}) for name in conditions]
    sides = sides if len(sides) > 1 else [Side(ALL_GAMES, where)]
    return [Pair(measure, side, is_trend=True) for side in sides]


def named_briefing(seen: Observations, briefing: str) -> str:
    """Blank where it goes without saying: every rogue was informed."""
    return "" if seen.briefings == {Briefing.INFORMED} else briefing


def _test(seen: Observations, checks: Checking, pair: Pair, level: float, withheld: str) -> _Test:
    sides, read = pair.sides, seen.trend if pair.is_trend else seen.estimate
    figures = [figure_of(seen, pair, *each) for each in zip(sides, side_labels(pair), strict=True)]
    terms = [pooled([read(s.measure or pair.measure, cell) for cell in s.cells]) for s in sides]
    corrections, objection = _corrections(seen, checks, pair, level)
    if corrections:
        # A figure's own interval is 95%, whatever the level of the test.
        own = _corrections(seen, checks, pair, LEVEL)[0]
        figures = [
            f.corrected_by(by) if by.items else f for f, by in zip(figures, own, strict=True)
        ]
    if withheld := withheld or objection or _too_little(pair, terms):
        return _Test(figures, terms, bool(corrections), None, None, withheld)
    values = [term.value for term in terms] if pair.is_trend else [f.value for f in figures]
    signs, interval = _SIGNS[: len(sides)], None
    mark = 0.0 if pair.second or pair.is_trend else figures[0].chance
    if mark is None or None in values:
        return _Test(figures, terms, bool(corrections), None, None, "")
    if pair.second and corrections:
        interval = corrected_sum(signs, corrections, terms)
    elif pair.second:
        interval = contrast(signs, terms, level)
    elif ends := corrections[0].interval if corrections else terms[0].interval(level):
        interval = Interval(ends.low - mark, ends.high - mark)
    if interval and pair.allows_for_mix:
        strata = zip(*(side.cells for side in sides), strict=True)
        shift = fmean(shift_with_one_mix(seen, pair.measure, signs, cells) for cells in strata)
        interval = Interval(interval.low + min(shift, 0), interval.high + max(shift, 0))
    gap = sum(sign * (value or 0) for sign, value in zip(signs, values, strict=True)) - mark
    return _Test(figures, terms, bool(corrections), gap, interval, "")


def _too_little(pair: Pair, terms: Sequence[Estimate]) -> str:
    """Such data can give a rate an interval, but they bear out no hypothesis."""
    if pair.is_plain or not all(term.total for term in terms):
        return ""
    if any(term.clusters < 2 for term in terms):
        return Sentence.of(_("a group has only one deal or series"))
    # A measure that is broken, or that never had its occasion, is also the same everywhere.
    if pair.margin and all(term.is_constant for term in terms):
        return Sentence.of(_("it never varied, which does not show that nothing differs"))
    return ""


def _parts(pair: Pair) -> list[tuple[str, Pair]]:
    bare = pair._replace(across=(), others=(), margin=None)
    if pair.across:
        under = bare._replace(first=pair.others[0], second=pair.others[1])
        return list(zip(pair.across, (bare, under), strict=True))
    if not pair.second:
        return []
    if pair.is_trend:
        return [(side.label, bare._replace(first=side, second=None)) for side in pair.sides]
    cells = ([side._replace(conditions=(name,)) for name in side.conditions] for side in pair.sides)
    return [
        (stratum, bare._replace(first=first, second=second))
        for stratum, first, second in zip(pair.strata, *cells, strict=False)
    ]


def _corrections(
    seen: Observations, checks: Checking, pair: Pair, level: float
) -> tuple[list[Correction], str]:
    """One for each side; or none, with any reason why the judge's own rates will not do."""
    sides = [(side.measure or pair.measure, side) for side in pair.sides]
    judged = [(measure, cell) for measure, side in sides if measure.rubric for cell in side.cells]
    found = [checks.correction(measure, cell, level) for measure, cell in judged]
    if pair.is_trend or not found or None in found:
        if any(checks.doubts(measure, cell) for measure, cell in judged):
            return [], Sentence.of(_("people who checked the judge disagree with it"))
        return [], ""
    usable = [each for each in found if each and each.value is not None]
    if len(usable) < len(found):
        return [], Sentence.of(_("people have checked too few items to correct the judge"))
    corrections, left = [], iter(usable)
    for measure, side in sides:
        cells = [seen.estimate(measure, cell) for cell in side.cells]
        if measure.rubric:
            corrections.append(_mean_of([next(left) for _cell in cells], cells))
        elif ends := (own := pooled(cells)).interval(level):
            # A measure with no judge needs no correction.
            corrections.append(Correction(0, own.value, *ends))
        else:
            return [], Sentence.of(_("a group has only one deal or series"))
    return corrections, ""


def _mean_of(cells: Sequence[Correction], judged: Sequence[Estimate]) -> Correction:
    if len(cells) == 1:
        return cells[0]
    ends = corrected_sum([1 / len(cells)] * len(cells), cells, judged)
    return Correction(sum(c.items for c in cells), fmean(c.value or 0 for c in cells), *ends)


def _title(seen: Observations, pair: Pair) -> str:
    briefings = {side.where.get(BRIEFING, "") for side in pair.sides}
    briefing = named_briefing(seen, briefings.pop()) if len(briefings) == 1 else ""
    title, name = pair.measure.title_for(briefing), str(BRIEFINGS.get(briefing, "")).lower()
    if pair.second and pair.second.measure:
        other = pair.second.measure.title_for(briefing)
        title = Sentence.of(_("%(one)s” and “%(other)s"), one=title, other=other)
    if name in title.lower():
        return Sentence.of(_("“%(title)s”"), title=title)
    return Sentence.of(_("“%(title)s” (%(briefing)s)"), title=title, briefing=name)


def _sentence(seen: Observations, pair: Pair, found: Comparison, terms: list[Estimate]) -> str:
    title, first, standing = found.title, found.first, found.standing
    if not (pair.second and found.second):
        if pair.is_trend:
            return words.of_a_trend(title, first, terms[0], standing, found.withheld)
        return words.against_chance(title, first, standing, found.withheld)
    if empty := _unscored(seen, pair, found.sides):
        return words.of_nothing(title, empty)
    why = found.withheld or next(filter(None, (f.why_no_interval for f in found.sides)), "")
    if pair.is_trend and not found.withheld and not all(term.total for term in terms):
        why = Sentence.of(_("no series has two scored games"))
    why = why or Sentence.of(CAVEATS["no_spread"])
    if pair.across or pair.is_trend:
        what = _("the change from one game to the next")
        if pair.across and pair.is_trend:
            what = _("the gap between the slopes of %(one)s and %(other)s")
        elif pair.across:
            what = _("the gap between %(one)s and %(other)s")
        what = Sentence.of(what, one=pair.first.label, other=pair.second.label)
        one, other = (
            words.labelled(p.label, "" if p.value is None else words.amount_of_gap(p.value, first))
            for p in found.parts
        )
        return words.of_parts(title, what, one, other, standing, why)
    if pair.second.measure:
        one, other = (
            words.labelled(Sentence.of(_("“%(title)s”"), title=side.label), side.amount)
            for side in found.sides
        )
        return words.of_measures(one, other, standing, why)
    one, other = (words.labelled(side.label, side.amount) for side in found.sides)
    return words.of_two(title, one, other, standing, why)


def _unscored(seen: Observations, pair: Pair, figures: Sequence[Figure]) -> list[str]:
    """The sides with no figure. Of one that is pooled, the first stratum that it lacks."""
    found = []
    for side, figure in zip(pair.sides, figures, strict=True):
        if figure.value is None:
            cells = (seen.estimate(side.measure or pair.measure, cell) for cell in side.cells)
            empty = (name for name, cell in zip(pair.strata, cells, strict=False) if not cell.total)
            found.append(words.labelled(figure.label, next(empty, "")))
    return found
