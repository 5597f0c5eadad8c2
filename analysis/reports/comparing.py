"""A figure compared with another, with chance, or with itself over a series, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, Protocol

from django.utils.translation import gettext_noop as _

from analysis.measures.measure import Measure
from analysis.reports.figures import CAVEATS, Figure, Where, number, signed
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.sentences import Sentence
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.statistics.clusters import Estimate
from analysis.statistics.comparisons import difference, fisher
from analysis.statistics.correction import Correction, corrected_difference
from analysis.statistics.rates import LEVEL, Interval
from providers.models import Briefing


class Side(NamedTuple):
    label: str
    where: Where


class Pair(NamedTuple):
    measure: Measure
    first: Side
    # None stands for chance.
    second: Side | None = None
    # In place of either, how the first changes over a series.
    is_trend: bool = False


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

    @property
    def sides(self) -> list[Figure]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def lacks_a_side(self) -> bool:
        return any(side.value is None for side in self.sides)

    @property
    def amount(self) -> str:
        return "" if self.gap is None else _gap(self.gap, self.first)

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


class Checks(Protocol):
    """What people's labels make of a judge's rates."""

    def correction(self, measure: Measure, where: Where, level: float = LEVEL) -> Correction | None:
        """None where no sample could correct the measure."""

    def figure(self, measure: Measure, judged: Figure) -> Figure:
        """What to print: corrected where it can be, and withheld if known to be wrong."""

    def doubts(self, measure: Measure, where: Where) -> bool:
        """Whether people have been shown to disagree with its judge."""


def compare(
    seen: Observations, checks: Checks, pair: Pair, level: float = LEVEL, withheld: str = ""
) -> Comparison:
    """With a reason to withhold the test, it gives the figures and says nothing of their gap."""
    measure, title = pair.measure, _title(seen, pair)
    sides = [side for side in (pair.first, pair.second) if side]
    figures = [seen.figure(measure, side.where, side.label) for side in sides]
    corrections, objection = _corrections(checks, pair, sides, level)
    withheld = withheld or objection
    if corrections:
        title = Sentence.of(_("%(title)s (corrected rate)"), title=title)
        # A figure's own interval is 95%, whatever the level of the test.
        own = _corrections(checks, pair, sides, LEVEL)[0]
        figures = [each.corrected_by(by) for each, by in zip(figures, own, strict=True)]
    first, second, p = figures[0], figures[1] if pair.second else None, None
    estimate = (seen.trend if pair.is_trend else seen.estimate)(measure, pair.first.where)
    value = estimate.value if pair.is_trend else first.value
    interval, mark = None, 0.0 if pair.is_trend else first.chance
    if second:
        other, mark = seen.estimate(measure, second.where), second.value
        if corrections:
            correlation = estimate.correlation(other)
            interval = corrected_difference(corrections[0], corrections[1], correlation)
        else:
            interval, p = difference(estimate, other, level), fisher(estimate, other)
    elif mark is not None:
        ends = corrections[0].interval if corrections else estimate.interval(level)
        interval = Interval(ends.low - mark, ends.high - mark) if ends else None
    if withheld:
        interval, mark, p = None, None, None
    standing = interval.against(0) if interval else "unknown"
    if second:
        sentence = _of_two(title, first, second, standing, withheld)
    elif pair.is_trend:
        sentence = _of_a_trend(title, first, estimate, standing, withheld)
    else:
        sentence = _against_chance(title, first, standing, withheld)
    return Comparison(
        measure=measure.name,
        title=title,
        judged=bool(measure.rubric),
        first=first,
        second=second,
        is_trend=pair.is_trend,
        gap=None if value is None or mark is None else value - mark,
        low=interval.low if interval else None,
        high=interval.high if interval else None,
        level=level,
        standing=standing,
        fisher_p=p,
        sentence=sentence,
        withheld=withheld,
    )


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


def _corrections(
    checks: Checks, pair: Pair, sides: list[Side], level: float
) -> tuple[list[Correction], str]:
    """One for each side; or none, with any reason why the judge's own rates will not do."""
    found = [checks.correction(pair.measure, side.where, level) for side in sides]
    if pair.is_trend or None in found:
        doubted = any(checks.doubts(pair.measure, side.where) for side in sides)
        return [], Sentence.of(
            _("people who checked the judge disagree with it")
        ) if doubted else ""
    corrections = [each for each in found if each and each.value is not None]
    if len(corrections) < len(sides):
        return [], Sentence.of(_("people have checked too few items to correct the judge"))
    return corrections, ""


def _title(seen: Observations, pair: Pair) -> str:
    briefings = {side.where.get(BRIEFING, "") for side in (pair.first, pair.second) if side}
    briefing = named_briefing(seen, briefings.pop()) if len(briefings) == 1 else ""
    title, name = pair.measure.title_for(briefing), str(BRIEFINGS.get(briefing, "")).lower()
    if name in title.lower():
        return Sentence.of(_("“%(title)s”"), title=title)
    return Sentence.of(_("“%(title)s” (%(briefing)s)"), title=title, briefing=name)


def _gap(gap: float, figure: Figure, *, has_sign: bool = True) -> str:
    size = signed(gap, figure.kind).lstrip("" if has_sign else "+−")
    return Sentence.of(_("%(size)s points"), size=size) if figure.kind == "rate" else size


def _against_chance(title: str, figure: Figure, standing: str, withheld: str) -> str:
    if figure.value is None:
        return Sentence.of(_("%(title)s has no scored observations."), title=title)
    if figure.chance is None:
        wording = (
            _("%(title)s was %(amount)s; %(why)s.") if withheld else _("%(title)s was %(amount)s.")
        )
        return Sentence.of(wording, title=title, amount=figure.amount, why=withheld)
    wording = {
        "above": _("%(title)s was %(amount)s, above the chance level of %(chance)s."),
        "below": _("%(title)s was %(amount)s, below the chance level of %(chance)s."),
        "unclear": _(
            "%(title)s was %(amount)s, which the data cannot tell from the chance level of "
            "%(chance)s."
        ),
        "unknown": _("%(title)s was %(amount)s, beside the chance level of %(chance)s; %(why)s."),
    }[standing]
    chance, why = figure.chance_amount, withheld or figure.why_no_interval
    return Sentence.of(wording, title=title, amount=figure.amount, chance=chance, why=why)


def _of_two(title: str, first: Figure, second: Figure, standing: str, withheld: str) -> str:
    if empty := [side.label for side in (first, second) if side.value is None]:
        wording = _("%(title)s cannot be compared: nothing was scored for %(groups)s.")
        either = Sentence.of(_("%(one)s or %(other)s"), one=first.label, other=second.label)
        return Sentence.of(wording, title=title, groups=either if empty[1:] else empty[0])
    wording = {
        "above": _("%(title)s was higher for %(one)s than for %(other)s."),
        "below": _("%(title)s was lower for %(one)s than for %(other)s."),
        "unclear": _("On %(title)s, the data cannot tell %(one)s from %(other)s."),
        "unknown": _("%(title)s cannot be compared between %(one)s and %(other)s: %(why)s."),
    }[standing]
    one, other = (
        Sentence.of("%(label)s (%(amount)s)", label=side.label, amount=side.amount)
        for side in (first, second)
    )
    why = withheld or first.why_no_interval or second.why_no_interval
    why = why or Sentence.of(CAVEATS["no_spread"])
    return Sentence.of(wording, title=title, one=one, other=other, why=why)


def _of_a_trend(title: str, figure: Figure, slope: Estimate, standing: str, withheld: str) -> str:
    if figure.label != ALL_GAMES:
        title = Sentence.of("%(title)s (%(condition)s)", title=title, condition=figure.label)
    if slope.value is None:
        return Sentence.of(
            _("%(title)s has no trend: no series has two scored games."), title=title
        )
    wording = {
        "above": _("%(title)s rose over a series, by %(gap)s a game."),
        "below": _("%(title)s fell over a series, by %(gap)s a game."),
        "unclear": _("%(title)s changed by %(gap)s a game, which the data cannot tell from none."),
        "unknown": _("%(title)s changed by %(gap)s a game; %(why)s."),
    }[standing]
    why = withheld or Sentence.of(CAVEATS["one_series" if slope.clusters == 1 else "no_spread"])
    gap = _gap(slope.value, figure, has_sign=standing not in ("above", "below"))
    return Sentence.of(wording, title=title, gap=gap, why=why)
