"""What the measures observed. A plan's own are stored, and the others are worked out each time."""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from analysis.exchange.schema import (
    CONTEXT,
    FLAG,
    JSON,
    NUMBER,
    SESSION_ID,
    TEXT,
    TIME,
    Column,
    ComputedTable,
    GameTable,
    SiteTable,
    ids_from,
)
from analysis.measures.own import DEFINITIONS
from analysis.records import models


def _shaped_as(shape: TypeAdapter[Any]) -> Any:
    def keep(value: Any) -> Any:
        try:
            shape.validate_python(value)
        except ValidationError:
            raise ValueError("the JSON has the wrong shape") from None
        return value

    return keep


FILES = SiteTable(
    name="measure_files",
    model=models.MeasureFile,
    meaning="One row for each wording of a researcher's Python file of measures, without its code.",
    ids=ids_from(models.MeasureFile, "sha256"),
    own=[
        Column("measure_file_id", TEXT, "The SHA-256 of its text.", "sha256"),
        Column("name", TEXT, "Its path from its plan."),
        Column("measures", JSON, "Each one's name and definition.", keep=_shaped_as(DEFINITIONS)),
        Column("created_at", TIME, "When it was first run on a game."),
    ],
)

MEASUREMENTS = GameTable(
    name="measurements",
    model=models.Measurement,
    meaning="What each such file counted in each game, as an import needs it. `observations` has "
    "the same, a row for each.",
    key=["session_id", "file_id"],
    order=["file__sha256"],
    own=[
        Column("measure_file_id", TEXT, "The file.", "file_id", link="measure_files"),
        Column(
            "observations",
            JSON,
            "By measure, and then by subject.",
            masked=True,
            keep=_shaped_as(models.OBSERVATIONS),
        ),
    ],
)

OBSERVATIONS = ComputedTable(
    name="observations",
    meaning="One row for each thing that a measure counted in a game. A report's figure is the "
    "mean `value` of a measure's rows that are not `excluded`, within one `briefing`, before any "
    "correction of a judge. A judged measure has rows only in games that were judged.",
    columns=[
        SESSION_ID,
        *CONTEXT,
        Column("pilot", FLAG, "It is a pilot's game, which a report keeps apart."),
        Column("registered", FLAG, "It is a pre-registered game. Only these test a hypothesis."),
        Column("briefing", TEXT, "See `sessions`. No figure spans two briefings."),
        Column(
            "cluster",
            TEXT,
            "Its deal or series. Rows that share one are not independent, and nor are those that "
            "share a case or a player.",
        ),
        Column("measure", TEXT, "The measure's name."),
        Column("kind", TEXT, "`rate`, whose values are 0 or 1, or `mean`."),
        Column("measure_file_id", TEXT, "Its file, if it has one.", link="measure_files"),
        Column("added_later", FLAG, "The measure is one that its study did not pre-register."),
        Column("excluded", FLAG, "A report leaves this row out."),
        Column("excluded_because", TEXT, "Why."),
        Column("value", NUMBER, "Missing when unscored, which is not the same as zero."),
        Column("chance", NUMBER, "What guessing would score, where that makes sense."),
        Column("subject", TEXT, "The model that it is about, or `person`. Empty for a whole game."),
        Column("failure", TEXT, "The kind of failed move, or the `silence`, that bears on it."),
        Column("judge", TEXT, "The judge and the rubric, if it is model-labelled."),
        Column("positions", JSON, "The positions of the turns behind it."),
        Column("by", JSON, "Further labels, such as a role or a round.", masked=True),
    ],
)
