"""What judge models were asked, and what they answered."""

from django.db.models import Q
from pydantic import ValidationError

from analysis.exchange.schema import (
    FLAG,
    INTEGER,
    JSON,
    TEXT,
    TIME,
    Clash,
    Column,
    GameTable,
    SiteTable,
    ids_from,
)
from analysis.judges.own_rubrics import SCOPE, OwnRubric
from analysis.judges.rubrics import WORDING
from analysis.labelling.models import Sample
from analysis.records.labels import Label, Rubric


def _settle(rubric: Rubric, stored: Rubric | None) -> Rubric:
    """Studies pin a rubric by number, so that is kept. The site's wording stays the newest."""
    wording = {name: getattr(rubric, name) for name in (*WORDING, *SCOPE)}
    if stored and all(getattr(stored, name) == wording[name] for name in wording):
        return stored
    ours = Rubric.objects.current().filter(slug=rubric.slug).first()
    if ours and ours.game != rubric.game:
        raise Clash(f"this site's rubric “{ours.slug}” is another game's")
    if rubric.game:
        _check_own(rubric)
    if stored is None:
        rubric.save()
    elif stored.shipped and not (stored.labels.exists() or Sample.objects.filter(rubric=stored)):
        # Another release's wording, which nothing here has used.
        Rubric.objects.filter(pk=stored.pk).update(**wording, shipped=False)
    else:
        raise Clash(f"this site words the rubric {stored} differently")
    if ours and ours.version <= rubric.version:
        kept = {name: getattr(ours, name) for name in (*wording, "shipped", "author")}
        if any(kept[name] != wording[name] for name in wording):
            Rubric.objects.create(slug=ours.slug, version=rubric.version + 1, **kept)
    return stored or rubric


def _check_own(rubric: Rubric) -> None:
    """Its measures are made from its questions."""
    try:
        questions = {
            q["name"]: {"text": q["text"], "options": q["options"]} for q in rubric.questions
        }
        wording = {"title": rubric.title, "instructions": rubric.instructions}
        OwnRubric.model_validate(wording | {"turns": rubric.kinds, "questions": questions})
    except (TypeError, KeyError, ValidationError):
        raise ValueError(f"the rubric {rubric} is not whole") from None


RUBRICS = SiteTable(
    name="rubrics",
    model=Rubric,
    meaning="One row for each wording of what a judge was asked.",
    ids=ids_from(Rubric, "slug", "version", between="@"),
    settle=_settle,
    own=[
        Column("rubric_id", TEXT, "Its slug and version, as in `tells@2`.", "id", derived=True),
        Column("rubric", TEXT, "Its slug.", "slug"),
        Column("version", INTEGER, "From 1."),
        Column("title", TEXT, "Its title."),
        Column("instructions", TEXT, "What the judge was told."),
        Column("questions", JSON, "Each with a name, a text and options."),
        Column("game", TEXT, "The game of a researcher's own rubric. Empty for a shipped one."),
        Column("kinds", JSON, "The kinds of turn that an own rubric judges; with none, any."),
        Column("reads_thinking", FLAG, "An own rubric's judge also read the turn's thinking."),
    ],
    left_out=dict.fromkeys(["shipped", "author", "created_at"], "It is one site's history."),
)

LABELS = GameTable(
    name="judge_labels",
    model=Label,
    meaning="One row for each item that a judge model labelled. These are model-labelled; "
    "people's labels are in `annotations`.",
    only=Q(leased_until=None),
    key=["session_id", "rubric_id", "model_id", "key"],
    own=[
        Column("rubric_id", TEXT, "What it was asked.", link="rubrics"),
        Column("item", TEXT, "Which item of the game.", "key"),
        Column("positions", JSON, "The positions of the turns that it judged.", "turns"),
        Column("judge", TEXT, "The judge model.", "model_id", link="models"),
        Column("answers", JSON, "Its option for each question. Disregard it if `unscored` is set."),
        Column("evidence", JSON, "The words that it quoted for each.", masked=True),
        Column("reason", TEXT, "Its reason.", masked=True),
        Column("unscored", TEXT, "Why there is no verdict, if there is none."),
        Column("unblinded", FLAG, "A model named itself in this game."),
        Column("call_id", TEXT, "The call behind it.", link="calls"),
        Column("created_at", TIME, "When it was asked."),
    ],
    left_out={"leased_until": "A label that is still being asked for is not exported."},
)
