"""One measure's tables: in all, by condition, by model, and by its own labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.safestring import SafeString

from analysis.labelling.checks import JudgeCheck
from analysis.measures.measure import GAME_IN_SERIES, Measure
from analysis.reports.agreement import in_brief, in_full
from analysis.reports.checking import Checking
from analysis.reports.comparing import Comparison, compare, condition_pairs, model_pairs, trends
from analysis.reports.drawing import Scale, bar
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, CONDITION, JUDGE, SUBJECT, Observations
from analysis.reports.wording import ALL_GAMES
from analysis.statistics.correction import Correction

# Past this many pairs of models, their differences are left to the leaderboard.
MOST_PAIRS = 28
# Past this many, a plot has a row for each model, and not for each model in each condition.
MOST_MODEL_ROWS = 48


@dataclass(frozen=True)
class Table:
    by: str
    rows: list[Figure]

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.rows)

    @cached_property
    def shared_chance(self) -> str:
        levels = {row.chance_amount for row in self.rows if row.total}
        return levels.pop() if len(levels) == 1 else ""

    def drawn(self) -> list[tuple[Figure, SafeString]]:
        return [(row, bar(row, self.scale)) for row in self.rows]


@dataclass(frozen=True)
class Corrected:
    """A row of the main table, corrected for the judge's errors."""

    judged: Figure
    correction: Correction

    @cached_property
    def figure(self) -> Figure:
        return self.judged.corrected_by(self.correction)


@dataclass(frozen=True)
class Result:
    measure: str
    title: str
    definition: str
    heading: str
    declared: bool
    # The judges and rubric versions whose labels it counts; None if it needs no judge.
    judges: list[str] | None
    # Whether games that were left out of the other figures are in it.
    every_game: bool
    overall: Figure
    # By condition, or else by model.
    main: Table
    further: list[Table]
    # What its plot and a frozen finding show. A rate is corrected wherever people's labels allow.
    shown: list[Figure]
    # Exploratory, and not corrected for their number.
    differences: list[Comparison]
    trends: list[Comparison]
    # How its judges compare with people. Empty if nobody has checked.
    checks: list[JudgeCheck]
    corrected: list[Corrected]
    # Why a checked rate is not corrected.
    uncorrected: str

    @property
    def checked(self) -> str:
        return in_brief(self.checks, len(self.judges or ()))

    @property
    def checks_in_full(self) -> list[str]:
        return [in_full(check) for check in self.checks]

    @property
    def is_empty(self) -> bool:
        return not self.overall.total

    @property
    def explored(self) -> str:
        """What is folded away under the main table."""
        crossed = ("condition and ", "model and ")
        by = ", ".join(table.by for table in self.further if not table.by.startswith(crossed))
        parts = {f"by {by}": self.further, "trend": self.trends, "differences": self.differences}
        return "; ".join(name for name, shown in parts.items() if shown)


def result(
    seen: Observations,
    checks: Checking,
    measure: Measure,
    where: Where,
    conditions: Sequence[str],
    declared: bool,
) -> Result:
    def split(key: str, within: Sequence[Figure]) -> list[Figure]:
        rows = []
        for parent in within:
            levels = seen.levels(measure, key, parent.where)
            if key == CONDITION:
                levels = [name for name in conditions if name in levels]
            for level in filter(None, levels):
                label = level.replace("_", " ") if key in measure.breakdowns else level
                label = label if parent is overall else f"{parent.label} · {label}"
                rows.append(seen.figure(measure, {**parent.where, key: level}, label))
        return rows

    overall = seen.figure(measure, where, ALL_GAMES)
    groups = {"condition": split(CONDITION, [overall]), "model": split(SUBJECT, [overall])}
    groups = {by: rows for by, rows in groups.items() if len(rows) > 1}
    tables = [Table(by, rows) for by, rows in groups.items()]
    # A condition's row pools its models, and would hide one that differs from the rest.
    of_models = []
    if len(groups) == 2:
        crossed = split(CONDITION, groups["model"])
        tables.append(Table("model and condition", crossed))
        of_models = crossed if len(crossed) <= MOST_MODEL_ROWS else groups["model"]
    for key in measure.breakdowns:
        rows, name = split(key, [overall]), key.replace("_", " ")
        if len(rows) > 1 or (rows and key != JUDGE and rows[0].total < overall.total):
            tables.append(Table(name, rows))
            if key != JUDGE and len(rows) <= 6:
                tables += [Table(f"{by} and {name}", split(key, of)) for by, of in groups.items()]
    main = Table("", [overall])
    if groups:
        first = tables.pop(0)
        together = seen.figure(measure, where, f"All {first.by}s together")
        main = Table(first.by, [*first.rows, together])
    models = model_pairs(measure, seen.levels(measure, SUBJECT, where), where)
    present = seen.levels(measure, CONDITION, where)
    pairs = condition_pairs(measure, [name for name in conditions if name in present], where) + (
        models if len(models) <= MOST_PAIRS else []
    )
    has_trend = GAME_IN_SERIES in measure.breakdowns and seen.has_series and overall.total
    checked = checks.checks_of(measure, where)
    uncorrected = checks.why_uncorrected(measure, where) if checked else ""
    corrected = [
        Corrected(row, found)
        for row in (main.rows if checked and not uncorrected else ())
        if row.total and (found := checks.correction(measure, row.where))
    ]

    def printed(rows: list[Figure]) -> list[Figure]:
        return [checks.figure(measure, row) for row in rows] if checked else rows

    return Result(
        measure=measure.name,
        title=measure.title_for(where[BRIEFING]),
        definition=measure.definition,
        heading=measure.heading,
        declared=declared,
        judges=checks.judges(measure, where) if measure.rubric else None,
        every_game=measure.unfinished,
        overall=overall,
        main=Table(main.by, printed(main.rows)),
        further=[Table(each.by, printed(each.rows)) for each in tables] if overall.total else [],
        shown=printed([*main.rows, *of_models]),
        differences=[compare(seen, checks, pair) for pair in pairs] if overall.total else [],
        trends=[
            compare(seen, checks, pair) for pair in trends(measure, conditions, where) if has_trend
        ],
        checks=checked,
        corrected=corrected,
        uncorrected=uncorrected,
    )
