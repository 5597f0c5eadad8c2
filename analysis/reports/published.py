"""Other people's published figures, from fixtures/published/, set beside a study's own."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from analysis.measures.measure import Measure
from analysis.reports.comparing import Checks, named_briefing
from analysis.reports.extras import Listing
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, CONDITION, Observations
from analysis.reports.wording import ALL_GAMES, BRIEFINGS
from analysis.studies.plan import Condition, Plan
from games.rules.registry import games
from rogue_common.paths import CONTENT_DIR


class Quoted(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    # In the source's own precision, so it is text.
    value: str
    # Our nearest measure, if there is one, and the labels that narrow it.
    measure: str = ""
    where: dict[str, str] = {}
    # Or an extra whose rows are rates.
    extra: str = ""
    # Whether it is over all conditions; otherwise each has a figure of its own.
    together: bool = False
    # The settings that a condition must have to be set beside it.
    when: dict[str, Any] = {}
    # A label to give our figure for each value of, such as "subject".
    each: str = ""


class Source(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    credit: str
    # How it differs from what is played here.
    caution: str
    figures: list[Quoted]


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


@cache
def sources() -> dict[str, Source]:
    return {
        path.stem: Source.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted((CONTENT_DIR / "fixtures" / "published").glob("*.toml"))
    }


def beside(
    plan: Plan,
    measures: Mapping[str, Measure],
    seen: Observations,
    checks: Checks,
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
    return all(
        (bool(has.get(key)) if isinstance(value, bool) else has.get(key)) == value
        for key, value in wanted.items()
    )


def _named(seen: Observations, figure: Figure, *words: str) -> Figure:
    briefing = str(BRIEFINGS.get(named_briefing(seen, figure.where[BRIEFING]), "")).lower()
    return replace(figure, label=" · ".join(filter(None, [*words, briefing])) or ALL_GAMES)
