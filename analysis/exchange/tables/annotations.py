"""Codebooks, annotations, and the samples that people labelled blind."""

from collections.abc import Callable
from typing import Any

from django.db.models import Model

from analysis.annotation.models import Annotation, Code, Codebook
from analysis.exchange.schema import (
    FLAG,
    INTEGER,
    JSON,
    NUMBER,
    TEXT,
    TIME,
    Column,
    GameTable,
    SiteTable,
    agreeing,
    ids_from,
)
from analysis.labelling.models import Assignment, Sample, SampleItem

_ACCOUNT = "Accounts stay on their site; the name is exported."


def _person(name: str, meaning: str, source: str | None = None) -> Column:
    return Column(name, TEXT, meaning, source, account=True)


def _catching_up(is_later: Callable[[Any, Any], object], *fields: str) -> Callable[..., Model]:
    """A later export of a row that is here already changes these fields."""

    def settle(row: Model, stored: Model | None) -> Model:
        if stored is None:
            row.save()
        elif is_later(row, stored):
            row._state.adding = False
            row.save(update_fields=fields)
        return row

    return settle


CODEBOOKS = SiteTable(
    name="codebooks",
    model=Codebook,
    meaning="One row for each set of labels.",
    ids=ids_from(Codebook, "slug"),
    settle=agreeing("rubric", "question"),
    own=[
        Column("codebook", TEXT, "Its slug.", "slug"),
        Column("title", TEXT, "Its title."),
        Column("instructions", TEXT, "What labellers are told."),
        Column("rubric", TEXT, "The judge's rubric that it mirrors, if any."),
        Column("question", TEXT, "Which of that rubric's questions."),
    ],
)

CODES = SiteTable(
    name="codes",
    model=Code,
    meaning="One row for each label of a codebook.",
    ids=ids_from(Code, "codebook__slug", "name", between="/"),
    parent=("codebook_id", "codebooks"),
    order=["codebook__slug", "order", "pk"],
    own=[
        Column("code_id", TEXT, "Its codebook and name, with a slash.", "id", derived=True),
        Column("codebook", TEXT, "Its codebook.", "codebook_id", link="codebooks"),
        Column("code", TEXT, "Its name.", "name"),
        Column("description", TEXT, "When to use it."),
        Column("order", INTEGER, "Its place in the codebook."),
    ],
)

ANNOTATIONS = GameTable(
    name="annotations",
    model=Annotation,
    meaning="One row for each label or note on a game, a turn or a span, withdrawn ones included. "
    "People's current labels have `source` = `person` and no `withdrawn_at`.",
    key=["id"],
    order=["created_at", "id"],
    settle=_catching_up(
        lambda row, stored: row.withdrawn_at and not stored.withdrawn_at,
        *("withdrawn_at", "withdrawn_by"),
    ),
    own=[
        Column("annotation_id", TEXT, "Its id.", "id"),
        Column("position", INTEGER, "Its turn. Missing if it is on the whole game."),
        Column("start", INTEGER, "Where its span begins, in code points of the turn's text."),
        Column("end", INTEGER, "Where it ends: the span is `text[start:end]`."),
        Column("item", TEXT, "The judge's item that it answers, as in `judge_labels`."),
        Column("codebook", TEXT, "Its codebook.", "code__codebook", link="codebooks", derived=True),
        Column("code", TEXT, "Its label. Missing for a note alone.", "code__name", derived=True),
        Column("code_id", TEXT, "Both in one.", link="codes"),
        Column("note", TEXT, "Its note.", masked=True),
        _person("author", "Who made it.", "author_name"),
        Column("source", TEXT, "`person` or `model`."),
        Column("blind", FLAG, "It is an answer given in blind labelling."),
        _person("imported_by", "Who brought it in from a spreadsheet."),
        Column("created_at", TIME, "When it was made."),
        Column("withdrawn_at", TIME, "When it was withdrawn or replaced."),
        _person("withdrawn_by", "By whom."),
        Column("replaces", TEXT, "The annotation that it corrects.", "replaces_id"),
    ],
    left_out={"author": _ACCOUNT},
)

SAMPLES = SiteTable(
    name="samples",
    model=Sample,
    meaning="One row for each random sample that was drawn for blind labelling.",
    ids=ids_from(Sample, "id"),
    own=[
        Column("sample_id", TEXT, "Its id.", "id"),
        Column("name", TEXT, "Its name."),
        Column("codebook", TEXT, "The labels on offer.", "codebook_id", link="codebooks"),
        Column("rubric_id", TEXT, "The wording that the labellers read.", link="rubrics"),
        Column("judge", TEXT, "The judge model that it checks.", "judge_id", link="models"),
        Column(
            "study", TEXT, "Set if it was drawn from a whole study.", "study_id", link="studies"
        ),
        Column("stratified_by", TEXT, "`condition`, `model` or `answer`; empty if by nothing."),
        Column("seed", TEXT, "The seed of the draw."),
        Column("population_games", INTEGER, "How many games it was drawn from.", "games"),
        Column("population_items", INTEGER, "How many items it was drawn from.", "population"),
        _person("author", "Who drew it.", "author_name"),
        Column("created_at", TIME, "When it was drawn."),
    ],
)

ITEMS = GameTable(
    name="sample_items",
    model=SampleItem,
    meaning="One row for each item of a sample.",
    key=["id"],
    settle=_catching_up(lambda row, stored: row.ruling_id and not stored.ruling_id, "ruling"),
    own=[
        Column("sample_item_id", TEXT, "Its id.", "id"),
        Column("sample_id", TEXT, "Its sample.", link="samples"),
        Column("item", TEXT, "The judge's item, or `turn/POSITION`.", "key"),
        Column("positions", JSON, "The positions of the turns to be labelled.", "turns"),
        Column("stratum", TEXT, "Its stratum."),
        Column("weight", NUMBER, "One over its chance of being drawn."),
        Column("unblinded", FLAG, "A model named itself in this game."),
        Column("ruling_id", TEXT, "The adjudicator's annotation, where labellers differed."),
    ],
)

ASSIGNMENTS = GameTable(
    name="assignments",
    model=Assignment,
    meaning="One row for each item that a labeller was given.",
    game="item__session_id",
    key=["id"],
    settle=_catching_up(
        lambda row, stored: (
            row.answered_at and (not stored.answered_at or row.answered_at > stored.answered_at)
        ),
        *("answer", "cannot_tell", "answered_at"),
    ),
    own=[
        Column("assignment_id", TEXT, "Its id.", "id"),
        Column("sample_item_id", TEXT, "The item.", "item_id"),
        _person("labeller", "Who was given it.", "labeller_name"),
        Column("order", INTEGER, "Its place in that labeller's own order, from 0."),
        Column("annotation_id", TEXT, "The answer.", "answer_id"),
        Column("cannot_tell", FLAG, "The labeller could not tell."),
        Column("answered_at", TIME, "When it was answered."),
    ],
    left_out={"labeller": _ACCOUNT},
)
