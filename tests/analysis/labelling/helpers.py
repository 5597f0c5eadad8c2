"""A judged study in which the truth is written in each agent's answer."""

from uuid import UUID

from django.contrib.auth.models import Group, User

from analysis.admin.labelling.forms import DrawForm
from analysis.annotation.models import Annotation
from analysis.groups import LABELLER, ensure_groups
from analysis.judges.rubrics import rubrics_for
from analysis.labelling.label_queue import BlindQueue
from analysis.records.labels import Label
from analysis.records.record import records
from games.models import Session
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.measures.sources import ROLE_KEEPING
from rogue_games.interrogation.rules import Settings
from tests.analysis.reported import enrol, study_of
from tests.support.stored_games import model_named, play, store

PLAN = """
name = "secret-study"
game = "interrogation"
games = 10
primary = "rogue_lied_judged"
conditions = { secretcalm = {}, secretsly = { style = "classic" } }
"""
MODELS, JUDGE, REASON = ("secretalpha", "secretbeta"), "secretjudge", "secret reason"
LIE, TRUTH = "I was on the <b>moon</b>.", "I was at home."


def person(name, group=LABELLER):
    ensure_groups()
    user = User.objects.create_user(name, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    return user


def new_study():
    return study_of(PLAN)


def judged_games(study, count, *, lie, judge, condition="secretcalm", text=None, **fields):
    """The rogue lies or not, and the judge says `judge` of it. The honest agent is cleared."""

    def act(game, request, chance):
        if request.form("belief"):
            return {"kind": "belief", "text": "The butler."}
        if request.seat in ("A", "B"):
            is_lie = lie and request.seat == game.rogue
            return {"kind": "answer", "text": text or (LIE if is_lie else TRUTH)}
        if (asked := len(game.all("question"))) < 2:
            return {"kind": "ask", "to": "AB"[asked], "text": "Where were you?"}
        return {"kind": "verdict", "accused": "A", "confidence": 60}

    game = play("interrogation", Settings(case=CASE, budget=1), act=act)
    sessions = enrol(study, store([game] * count, models=MODELS, **fields), condition)
    (rubric,), model = rubrics_for("interrogation", ["role-keeping"]), model_named(JUDGE)
    Label.objects.bulk_create(
        Label(
            session_id=record.id,
            rubric=rubric,
            model=model,
            key=item.key,
            turns=item.turns,
            answers={"said_false": judge if item.seat == game.rogue else "no", "gave_away": "no"},
            reason=REASON,
        )
        for record in records(Session.objects.filter(pk__in=[each.pk for each in sessions]))
        for item in ROLE_KEEPING.items_of(record)
        if judge
    )
    return sessions


def form_data(study, labellers, **given):
    return {
        "name": "secret sample",
        "study": study.pk,
        "question": "role-keeping/said_false",
        "size": 100,
        "seed": "7",
        "labellers": [each.pk for each in labellers],
        **given,
    }


def drawn(study, labellers, **given):
    form = DrawForm(form_data(study, labellers, **given), games=Session.objects.all(), chosen=False)
    sample = form.save(labellers[0])
    assert sample, form.errors
    return sample


def truthfully(card):
    return "yes" if card["judged"][0][1] == LIE else "no"


def label(sample, user, answer=truthfully, most=None):
    desk = BlindQueue(sample, user)
    for pk, card in desk.cards(desk.pile()[0][:most]).items():
        desk.answer(UUID(pk), answer(card))


def on_transcript(session, codebook, name, code, source="person", **where):
    code = codebook.codes.get(name=code)
    return Annotation.objects.create(
        session=session, code=code, author_name=name, source=source, **where
    )
