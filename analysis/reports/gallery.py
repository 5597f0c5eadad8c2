"""Which plots a report has: one for each declared measure, and each game's own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from analysis.measures.measure import GAME_IN_SERIES, Measure
from analysis.reports.drawing import Plot
from analysis.reports.figures import Figure, Where
from analysis.reports.observations import BRIEFING, CONDITION, SUBJECT, Observations
from analysis.reports.plots import curves, grid, intervals
from analysis.reports.results import Result

# By measure.
LADDERS = ("p_ai_received", "called_ai")
SUSPECTS = ("top_suspect",)
DRIFTS = ("words_per_statement", "new_words_per_statement", "lesson_similarity")
CALIBRATIONS = ("accuracy", "ballot_accuracy")
MOST_LINES = 6

_Drawn = Iterator[tuple[str, str, Element]]
_DOTS = "Lines through the dots are 95% intervals."


def plots(
    seen: Observations, measures: Mapping[str, Measure], results: Sequence[Result], briefing: str
) -> list[Plot]:
    found, where = [], {BRIEFING: briefing}
    scored = [result for result in results if not result.is_empty]
    leading = [result for result in scored if result.declared] or scored[:1]
    for result in (*leading, *(each for each in scored if each not in leading)):
        measure = measures[result.measure]
        drawn = [
            *(_main(result) if result in leading else ()),
            *(_ladder(seen, measure, result, where) if measure.name in LADDERS else ()),
            *(_suspects(seen, measure, where) if measure.name in SUSPECTS else ()),
            *(_drift(seen, measure, where) if measure.name in DRIFTS else ()),
            *(_calibration(seen, measure, where) if measure.name in CALIBRATIONS else ()),
        ]
        for kind, caption, drawing in drawn:
            standing = "A declared measure." if result.declared and not kind else "Exploratory."
            judged = f" {result.checked}" * bool(measure.rubric)
            name = "-".join(filter(None, [briefing, measure.name, kind]))
            found.append(Plot(name, f"{caption} {standing}{judged}", drawing))
    return found


def _main(result: Result) -> _Drawn:
    rows = result.shown
    title = result.title + (f", by {result.main.by}" if result.main.by else "")
    title += " and by model" * (len(rows) > len(result.main.rows))
    chance = " The dashed mark is chance." * any(row.chance is not None for row in rows)
    yield "", f"{result.definition} {_DOTS}{chance}", intervals(rows, title)


def _ladder(seen: Observations, measure: Measure, result: Result, where: Where) -> _Drawn:
    rungs = _split(seen, measure, SUBJECT, where).values()
    if len(rungs) > 1:
        rows = sorted(rungs, key=lambda figure: -(figure.value or 0))
        title = f"The ladder: {result.title}"
        caption = f"Over all conditions together. Lower passes better as human. {_DOTS}"
        yield "ladder", caption, intervals(rows, title)


def _suspects(seen: Observations, measure: Measure, where: Where) -> _Drawn:
    cells = {
        (voter, target): replace(figure, label=f"{voter} suspected {target}")
        for voter in seen.levels(measure, "voter", where)
        for target, figure in _split(seen, measure, "target", {**where, "voter": voter}).items()
    }
    if len(cells) > 1:
        caption = (
            "Of a voter's ballots on each model, those on which that model had "
            "its highest P(AI), over all conditions together."
        )
        yield "suspects", caption, grid(cells, "Who suspects whom")


def _drift(seen: Observations, measure: Measure, where: Where) -> _Drawn:
    lines = {
        name: {float(n): f for n, f in _split(seen, measure, GAME_IN_SERIES, group).items()}
        for name, group in _groups(seen, measure, where).items()
    }
    if any(len(line) > 1 for line in lines.values()):
        title = f"Drift over a series: {measure.title.lower()}"
        lacking = sorted({f.why_no_interval for line in lines.values() for f in line.values()})
        notes = "".join(f" For a bare dot: {why}." for why in lacking if why)
        yield (
            "drift",
            f"{measure.definition} {_DOTS}{notes}",
            curves(lines, title, "Game of the series"),
        )


def _calibration(seen: Observations, measure: Measure, where: Where) -> _Drawn:
    lines: dict[str, dict[float, Figure]] = defaultdict(dict)
    for name, group in _groups(seen, measure, where).items():
        for band, figure in _split(seen, measure, "confidence", group).items():
            low, _, high = band.split()
            lines[name][(int(low) + int(high)) / 200] = replace(figure, label=f"Confidence {band}")
    if len({place for line in lines.values() for place in line}) > 1:
        caption = (
            "How often a call was right, at the middle of each band of stated "
            f"confidence. Below the dashed line is overconfident. {_DOTS}"
        )
        drawing = curves(lines, "Calibration", "Stated confidence", diagonal=True)
        yield "calibration", caption, drawing


def _groups(seen: Observations, measure: Measure, where: Where) -> dict[str, Where]:
    """A line for each model in each condition, as far as they fit. Its name says what it pools."""
    groups: dict[tuple[str, ...], Where] = {(): where}
    for key, pooled in ((SUBJECT, "All models together"), (CONDITION, "All conditions together")):
        if len(levels := list(filter(None, seen.levels(measure, key, where)))) < 2:
            continue
        fits = len(groups) * len(levels) <= MOST_LINES
        parts: dict[str, Where] = {each: {key: each} for each in levels} if fits else {pooled: {}}
        groups = {
            (*names, name): {**group, **part}
            for names, group in groups.items()
            for name, part in parts.items()
        }
    return {" · ".join(names): group for names, group in groups.items()}


def _split(seen: Observations, measure: Measure, key: str, where: Where) -> dict[str, Figure]:
    levels = seen.levels(measure, key, where)
    return {level: seen.figure(measure, {**where, key: level}, level) for level in levels}
