"""The measures that a researcher adds: a rubric's answers, and a Python file's observations.

A file is run once for each game and its observations are stored, so nothing here runs it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from analysis.judges.own_rubrics import as_name, own_source
from analysis.measures.catalogue import measures_of
from analysis.measures.measure import GAME_IN_SERIES, Measure
from analysis.measures.sheet import Sheet
from analysis.records.labels import Rubric
from analysis.records.record import Record
from rogue.measures import Observation

MOST_MEASURES = 50


class Definition(BaseModel):
    """All that a report needs to know of a measure in a file."""

    model_config = ConfigDict(frozen=True)

    name: str = Field(pattern=r"^[A-Za-z0-9_]{1,60}$")
    title: str = Field(min_length=1, max_length=200)
    definition: str = Field(min_length=1, max_length=2000)
    kind: Literal["rate", "mean"]
    most: float | None = Field(gt=0, allow_inf_nan=False)
    breakdowns: tuple[str, ...] = Field(max_length=10)


DEFINITIONS = TypeAdapter(list[Definition])


@dataclass(frozen=True)
class File:
    name: str
    sha256: str
    definitions: list[Definition]


def measures_in(game: str, files: Iterable[File], rubrics: Iterable[Rubric]) -> list[Measure]:
    of_files = [each for file in files for each in _of_file(game, file)]
    found = of_files + [each for rubric in rubrics if rubric.game for each in _of_rubric(rubric)]
    has_series = any(GAME_IN_SERIES in each.breakdowns for each in measures_of(game).values())
    return [*map(_along_a_series, found)] if has_series else found


def _along_a_series(measure: Measure) -> Measure:
    """So that a hypothesis can name its trend."""

    def observe(record: Record) -> Iterable[Observation]:
        place = {GAME_IN_SERIES: str(record.game_in_series)} if record.game_in_series else {}
        return (replace(each, by={**each.by, **place}) for each in measure.observe(record))

    return replace(measure, observe=observe, breakdowns=(*measure.breakdowns, GAME_IN_SERIES))


def _of_rubric(rubric: Rubric) -> list[Measure]:
    """A rate for each option. Of two options, the first is only the other's opposite."""
    sheet, source = Sheet(rubric.game, rubric.title), own_source(rubric)
    items = f"{' or '.join(rubric.kinds).replace('_', ' ')} turns" if rubric.kinds else "turns"
    for question in rubric.questions:
        name, options = question["name"], question["options"]
        asked = " ".join(question["text"].split())
        for option in options if len(options) > 2 else options[1:]:
            parts = [name, option] if len(options) > 2 else [name]
            sheet.add_judged(
                "_".join(map(as_name, [rubric.slug, *parts])),
                f"{rubric.title}: {', '.join(parts).replace('_', ' ')}",
                f"Of the {items}, those for which the judge answered “{option}” to: {asked}",
                source,
                name,
                option,
            )
    return sheet.measures


def _of_file(game: str, file: File) -> list[Measure]:
    sheet = Sheet(game, f"Counted by {file.name}")
    for each in file.definitions:
        sheet.add(
            each.name,
            each.title,
            each.definition,
            _stored(file.sha256, each.name),
            kind=each.kind,
            most=each.most or inf,
            breakdowns=each.breakdowns,
            file=file.sha256,
        )
    return sheet.measures


def _stored(sha256: str, name: str) -> Callable[[Record], list[Observation]]:
    def observe(record: Record) -> list[Observation]:
        return record.measured.get(sha256, {}).get(name, [])

    return observe
