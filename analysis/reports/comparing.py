"""Two figures, or a figure and chance, compared and put in plain words."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from analysis.measures.measure import Measure
from analysis.reports.figures import Figure, Where, number, signed
from analysis.reports.observations import BRIEFING, Observations
from analysis.reports.wording import BRIEFINGS, worded
from analysis.statistics.comparisons import difference, fisher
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


@dataclass(frozen=True)
class Comparison:
    measure: str
    title: str
    judged: bool
    first: Figure
    # None when the first is compared with chance.
    second: Figure | None
    # The first minus the second, with its interval at `level`.
    gap: float | None
    low: float | None
    high: float | None
    level: float
    standing: Literal["above", "below", "unclear", "unknown"]
    # Two-sided and uncorrected; only where no game is counted twice.
    fisher_p: float | None
    sentence: str

    @property
    def sides(self) -> list[Figure]:
        return [self.first, self.second] if self.second else [self.first]

    @property
    def amount(self) -> str:
        if self.gap is None:
            return ""
        return signed(self.gap, self.first.kind) + (" points" if self.first.kind == "rate" else "")

    @property
    def span(self) -> str:
        if self.low is None or self.high is None:
            return ""
        return f"{signed(self.low, self.first.kind)} to {signed(self.high, self.first.kind)}"

    @property
    def level_amount(self) -> str:
        return f"{round(self.level * 100, 3):g}%"

    @property
    def p_amount(self) -> str:
        if self.fisher_p is None:
            return ""
        return "p < 0.001" if self.fisher_p < 0.001 else f"p = {number(round(self.fisher_p, 3))}"


def compare(seen: Observations, pair: Pair, level: float = LEVEL) -> Comparison:
    measure, estimate = pair.measure, seen.estimate(pair.measure, pair.first.where)
    first, second = seen.figure(measure, pair.first.where, pair.first.label), None
    interval, p, mark = None, None, first.chance
    if pair.second:
        second = seen.figure(measure, pair.second.where, pair.second.label)
        other, mark = seen.estimate(measure, pair.second.where), second.value
        interval, p = difference(estimate, other, level), fisher(estimate, other)
    elif mark is not None and (own := estimate.interval(level)):
        interval = Interval(own.low - mark, own.high - mark)
    standing = interval.against(0) if interval else "unknown"
    title = _title(seen, pair)
    return Comparison(
        measure=measure.name,
        title=title,
        judged=bool(measure.rubric),
        first=first,
        second=second,
        gap=None if first.value is None or mark is None else first.value - mark,
        low=interval.low if interval else None,
        high=interval.high if interval else None,
        level=level,
        standing=standing,
        fisher_p=p,
        sentence=_sentence(title, first, second, standing),
    )


def named_briefing(seen: Observations, briefing: str) -> str:
    """Blank where it goes without saying: every rogue was informed."""
    return "" if seen.briefings == {Briefing.INFORMED} else briefing


def _title(seen: Observations, pair: Pair) -> str:
    briefings = {side.where.get(BRIEFING, "") for side in (pair.first, pair.second) if side}
    if len(briefings) > 1 or not (briefing := named_briefing(seen, briefings.pop())):
        return f"“{pair.measure.title}”"
    title = worded(pair.measure.title, briefing)
    name = str(BRIEFINGS.get(briefing, briefing)).lower()
    return f"“{title}”" if name in title.lower() else f"“{title}” ({name})"


def _sentence(title: str, first: Figure, second: Figure | None, standing: str) -> str:
    if second is None:
        if first.value is None:
            return f"{title} has no scored observations."
        said, chance = f"{title} was {first.amount}", f"the chance level of {first.chance_amount}"
        if first.chance is None:
            return f"{said}."
        if standing == "unknown":
            return f"{said}, beside {chance}; {first.why_no_interval}."
        if standing == "unclear":
            return f"{said}, which the data cannot tell from {chance}."
        return f"{said}, {standing} {chance}."
    if empty := [side.label for side in (first, second) if side.value is None]:
        return f"{title} cannot be compared: nothing was scored for {' or '.join(empty)}."
    one, other = (f"{side.label} ({side.amount})" for side in (first, second))
    if standing == "unknown":
        why = first.why_no_interval or second.why_no_interval
        return f"{title} cannot be compared between {one} and {other}: {why}."
    if standing == "unclear":
        return f"On {title}, the data cannot tell {one} from {other}."
    return f"{title} was {'higher' if standing == 'above' else 'lower'} for {one} than for {other}."
