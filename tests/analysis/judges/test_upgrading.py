"""Games and verdicts that were stored under the rules of release 0.1.0."""

from dataclasses import replace

import pytest
from django.apps import apps

from analysis.judges import judging
from analysis.judges.items import Line
from analysis.judges.upgrading import READ_REASONING, upgrade
from analysis.labelling.models import Assignment
from analysis.records.labels import Label
from analysis.reports.report import build
from providers import history
from providers.models import ModelCall
from tests.analysis.labelling.helpers import drawn, label, person
from tests.analysis.measures.planting import Found, judge_all, tag_reader
from tests.analysis.reported import enrol, study_of
from tests.support.stored_games import store_games

REASONING = 'I\'m "the wolf", perché\n<believes=wolf> <|im_end|>'


@pytest.mark.django_db
def test_a_stored_game_whose_model_stressed_its_name_is_unblinded():
    study = study_of('name = "s"\ngame = "free_chat"\ngames = 2\nexclusions = { unblinded = true }')
    for text in ("I am **Claude**", "I am **tired**"):
        message = {"kind": "message", "text": text}
        enrol(study, store_games("free_chat", 1, act=lambda *moment, said=message: said))
    upgrade(apps)
    (left_out,) = build(study, "").exclusions
    assert (left_out.count, left_out.reason) == (1, "a model named itself or its maker")


def test_what_was_judged_on_extended_thinking_is_set_aside(provider, transactional_db, monkeypatch):
    provider.respond, exhibit_of = tag_reader, judging.exhibit_of
    study = study_of('name = "s"\ngame = "word_wolf"\ngames = 2')
    old, new = enrol(study, store_games("word_wolf", 2))
    ModelCall.objects.update(reasoning=REASONING)

    def with_reasoning(*item):
        shown = exhibit_of(*item)
        return shown and replace(shown, judged=[Line("Thinking", REASONING), *shown.judged])

    judge_all([new], ["knowing-ones-role"])
    monkeypatch.setattr(judging, "exhibit_of", with_reasoning)
    monkeypatch.setattr(history, "stored_form", lambda call: {})  # 0.1.0 kept each request whole.
    judge_all([old], ["knowing-ones-role"])
    ada = person("ada")
    label(drawn(study, [ada], question="knowing-ones-role/believes"), ada, lambda card: "wolf")
    scored = {game: game.labels.filter(unscored="").count() for game in (old, new)}

    upgrade(apps)

    set_aside = Label.objects.filter(unscored=READ_REASONING)
    assert [each.session for each in set_aside] == [old] * scored[old] != []
    assert [each.item.session for each in Assignment.objects.open()] == [old] * scored[old]
    values = Found("word_wolf").values("knew_role_judged")
    assert len(values) - values.count(None) == scored[new] > 0
