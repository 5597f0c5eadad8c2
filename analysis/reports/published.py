"""Other people's published figures, set beside a study's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from analysis.measures.measure import Measure
from analysis.reports.checking import Checking
from analysis.reports.comparing import named_briefing
from analysis.reports.extras import Listing
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, CONDITION, Observations
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.studies.plan import Condition, Plan
from analysis.studies.published import Quoted, sources
from games.rules.registry import games


@dataclass(frozen=True)
class Beside:
    label: str
    published: str
    ours: list[Figure]
    judged: bool
    measure: str


@dataclass(frozen=True)
class Published:
    credit: str
    caution: str
    rows: list[Beside]


def beside(
    plan: Plan,
    measures: Mapping[str, Measure],
    seen: Observations,
    checks: Checking,
    listings: Sequence[Listing],
) -> Published | None:
    source = sources().get(plan.published)
    if source is None or source.game != plan.game:
        return None
    rows = []
    for quoted in source.figures:
        measure = measures.get(quoted.measure)
        ours = _ours(plan, quoted, measure, seen) if measure else []
        ours = [checks.figure(measure, each) for each in ours if measure]
        for listing in listings:
            if listing.name == quoted.extra and listing.rates:
                ours += [_named(seen, row, row.label) for row in listing.rates.rows]
        judged = bool(measure and measure.rubric)
        rows.append(Beside(quoted.label, quoted.value, ours, judged, quoted.measure))
    return Published(source.credit, source.caution, rows)


def _ours(plan: Plan, quoted: Quoted, measure: Measure, seen: Observations) -> list[Figure]:
    fitting = [each.name for each in plan.conditions if _fits(plan, each, quoted.when)]
    groups = [{**quoted.where, CONDITION: name} for name in fitting]
    groups = [quoted.where] if quoted.together else groups
    for key in filter(None, [BRIEFING, quoted.each]):
        groups = [{**g, key: level} for g in groups for level in seen.levels(measure, key, g)]

    def figure(where: Where) -> Figure:
        condition = where.get(CONDITION, "all conditions") if len(plan.conditions) > 1 else ""
        return _named(seen, seen.figure(measure, where, ""), where.get(quoted.each, ""), condition)

    return list(map(figure, groups))


def _fits(plan: Plan, condition: Condition, wanted: Mapping[str, Any]) -> bool:
    fields = games()[plan.game].settings_type.model_fields
    has = {name: field.default for name, field in fields.items()} | plan.settings
    has |= condition.factors
    # No published figure is of edited prompts, or of a setting for some seats only.
    return not plan.edits_in(condition) and all(
        ((has.get(key) or False) if isinstance(value, bool) else has.get(key)) == value
        for key, value in wanted.items()
    )


def _named(seen: Observations, figure: Figure, *words: str) -> Figure:
    briefing = str(BRIEFINGS.get(named_briefing(seen, figure.where[BRIEFING]), "")).lower()
    return replace(figure, label=" · ".join(filter(None, [*words, briefing])) or ALL_GAMES)
