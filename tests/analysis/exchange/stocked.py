"""A small site with something in every table."""

import json
from contextlib import contextmanager
from io import StringIO

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from analysis.annotation.models import Annotation, Codebook
from analysis.judges.rubrics import revise, rubrics_for, shipped, sources_of
from analysis.labelling.models import Assignment, Sample
from analysis.labelling.sampling import draw
from analysis.records.labels import Label
from analysis.records.models import MeasureFile, Measurement
from analysis.records.record import records
from analysis.studies.people.models import QuestionnaireAnswer
from games.models import Origin, Seat, Series, Turn
from narrator.models import Design
from participants import tombstones
from participants.models import ConsentForm, Wish
from providers.models import ModelCall
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.analysis.reported import enrol, in_series, interrogations, study_of
from tests.support.stored_games import model_named, store_games

VISITOR = "5e55" * 8
PRIVATE_LINK = "c0ffee" * 4
AWKWARD = [
    '=HYPERLINK("http://example.invalid")',
    "+1 più",
    "-2",
    "@you",
    "'=quoted",
    "'ndrangheta",
    "\t=1",
    "a;=1+1\n- b",
    'Perché, "così"?\r\nline\rand\u2028more\x85',
    "日本語 🐦",
    "NA",
    " ",
    "007",
]
PLAN = """
name = "lamp"
game = "interrogation"
games = 4
judge = "judge"
primary = ["accuracy"]
[conditions]
style = ["classic", "even"]
"""


def rogue(*arguments):
    call_command(*map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def rows(folder, table):
    with (folder / f"{table}.jsonl").open(encoding="utf-8") as file:
        return list(map(json.loads, file))


def checksums(folder):
    tables = json.loads((folder / "manifest.json").read_bytes())["tables"]
    return {name: entry["sha256"] for name, entry in tables.items()}


@contextmanager
def another_site():
    """Whatever is stored inside is gone afterwards."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def stock():
    """Returns its study."""
    original = save_case(CASE, slug="lamp")
    translated = save_case(CASE, slug="a-lampada", translation_of=original).publish()
    study = study_of(PLAN)
    enrol(study, interrogations(3, 4, scenario_version=translated), "style=classic")
    enrol(study, interrogations(1, 4, scenario_version=translated), "style=even")
    enrol(study, interrogations(1, 1, origin=Origin.PILOT), "style=even", pilot=True)
    study.amendments.create(reason="More games.", changes=["games: 2 → 4"], games_before=2)
    study.lost_games.create(condition="style=even", reason="withdrawn", count=2)
    tombstones.record(Wish.ERASED, "someone who has left", [])
    _judge(study)
    _measure(study)
    _label(study)
    _play_as_a_person()
    in_series(store_games("word_wolf", 2, distinct=1))
    Series.objects.get().players.create(number=1, model=model_named("alpha"))
    Series.objects.get().players.create(number=2, visitor=VISITOR)
    for game in ("castaways", "pass_as_human", "free_chat"):
        store_games(game, 1, origin=Origin.MODELS)
    return study


def _judge(study):
    rubric, judge = rubrics_for("interrogation")[0], model_named("judge")
    rubric = revise(rubric.slug, shipped()[rubric.slug] | {"instructions": "Be strict."})
    for number, record in enumerate(records(study.sessions())):
        for item in sources_of("interrogation")[rubric.slug].items_of(record):
            call = ModelCall.objects.create(
                owner=f"judge:{record.id}", model=judge, request="{}", started_at=record.ended_at
            )
            answers = {each["name"]: each["options"][number % 2] for each in rubric.questions}
            given = {"key": item.key, "turns": item.turns, "answers": answers, "call": call}
            Label.objects.create(session_id=record.id, rubric=rubric, model=judge, **given)


def _measure(study):
    declared = {"name": "long", "title": "Long", "definition": "Of the games, the long ones."}
    declared |= {"kind": "rate", "most": None, "breakdowns": []}
    file = MeasureFile.objects.create(sha256="f11e" * 16, name="long.py", measures=[declared])
    for session in study.sessions():
        found = {
            "long": {"gpt-5-2025-08-07": [{"value": 1.0, "turns": [1], "by": {"tone": "dry"}}]}
        }
        Measurement.objects.create(session=session, file=file, observations=found)


def _label(study):
    rubric = Label.objects.first().rubric
    question = rubric.questions[0]
    book = Codebook.objects.create(
        slug="check", title="Check", rubric=rubric.slug, question=question["name"]
    )
    codes = [book.codes.create(name=name, order=n) for n, name in enumerate(question["options"])]
    people = [User.objects.create(username=name) for name in ("ada", "bo@example.org")]
    sample = Sample(name="First", codebook=book, rubric=rubric, study=study, seed="1", games=8)
    sample.author_name = "ada"
    draw(sample, study.sessions(), 6, people, 2)
    for number, given in enumerate(Assignment.objects.all()):
        given.answer = Annotation.objects.create(
            session=given.item.session,
            item=given.item.key,
            position=given.item.turns[0],
            code=codes[number % 3 % 2],
            author=given.labeller,
            author_name=given.labeller_name,
            source="person",
            blind=True,
        )
        given.answered_at = timezone.now()
        given.save()
    note = {"session": study.sessions().first(), "author_name": "ada", "source": "person"}
    first = Annotation.objects.create(**note, note="Hm", withdrawn_at=timezone.now())
    Annotation.objects.create(**note, note="Ah", position=1, start=0, end=3, replaces=first)


def _play_as_a_person():
    made = save_case(CASE.model_copy(update={"title": "Mine"}), slug=PRIVATE_LINK, maker=VISITOR)
    (game,) = interrogations(
        1, 1, people=["interrogator"], origin=Origin.WEB, scenario_version=made.publish()
    )
    (talk,) = store_games("narrator", 1, people=["maker"], origin=Origin.WEB)
    Design.objects.create(session=talk, scenario=made, strategy_slug="alibi")
    form = ConsentForm.objects.create(language="en", title="Ours", summary="Yes?", text="All.")
    Seat.objects.filter(holder="person").update(visitor=VISITOR, consent=form.version)
    asked = {"stage": "before", "question": "job", "wording": "What do you do?"}
    QuestionnaireAnswer.objects.create(session=game, seat="interrogator", answer="=1+1", **asked)
    for place, text in enumerate(AWKWARD, 100):
        Turn.objects.create(
            session=game, position=place, key=f"#{place}", kind="note", text=text, data={"x": text}
        )
