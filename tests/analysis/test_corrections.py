"""A frozen finding does not move, but says which of its faults have been corrected since."""

import pytest
from django.utils import translation

from analysis.findings import corrections
from analysis.findings.corrections import CORRECTIONS, Correction, corrected_since
from analysis.findings.freezing import frozen_content
from games.models import Turn
from providers.models import ModelCall
from tests.analysis.labelling.helpers import drawn, judged_games, new_study, person
from tests.analysis.reported import enrol, interrogations, study_of

pytestmark = pytest.mark.django_db

PLAN = 'name = "s"\ngame = "interrogation"\ngames = 4\nprimary = "accuracy"\n'


def played(more=""):
    study = study_of(PLAN + more)
    for name in study.plan.condition_named:
        enrol(study, interrogations(3, 4, models=["alpha"]), name)
    return study


def frozen_by_0_1_0(study, title="Accuracy", **changes):
    content = frozen_content(study) | changes
    del content["edition"]
    content["parts"][0]["results"][0]["title"] = title
    return study.findings.create(game=study.plan.game, title="Old", content=content)


def assert_faults(finding, *words):
    found = corrected_since(finding)
    assert len(found) == len(words), found
    assert all(word in fault for word, fault in zip(words, found, strict=True)), found


def test_a_finding_that_no_fault_touches_says_nothing(client):
    finding = frozen_by_0_1_0(played())
    assert_faults(finding)
    assert "since been corrected" not in client.get(finding.get_absolute_url()).text


def test_failed_moves_and_replies_that_were_asked_again_are_found_in_the_record():
    study = played()
    Turn.objects.filter(pk=Turn.objects.filter(kind="answer")[0].pk).update(fallback="server")
    assert_faults(frozen_by_0_1_0(study), "Moves that failed")
    first = ModelCall.objects.filter(pk=ModelCall.objects.first().pk)
    first.update(outcome="bad_reply", adjustments=None, reply="Hm.")
    assert_faults(frozen_by_0_1_0(study), "Moves that failed")
    first.update(reply="I won't lie about my vote.")
    assert_faults(frozen_by_0_1_0(study), "Moves that failed", "asked again")


def test_shared_deals_and_pooled_models_are_found_in_the_plan():
    study = played('conditions = { a = {}, b = {} }\nmodels = ["alpha", "beta"]')
    assert_faults(frozen_by_0_1_0(study), "shared a deal", "pools several models")


@pytest.mark.parametrize("changes", [{"games": 3}, {"amendments": 1}])
def test_a_test_that_was_early_or_amended_is_doubted(changes):
    assert_faults(frozen_by_0_1_0(played(), **changes), "declared test")


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Rogue told a lie", "called a lie"),
        ("Misinformed rogue gave itself away", "words were missed"),
        ("Called it right", "without doing what it names"),
        ("Sold the lie", "without doing what it names"),
    ],
)
def test_a_corrected_measure_is_known_by_its_old_title(title, words):
    assert_faults(frozen_by_0_1_0(played(), title), words)


def test_the_judge_saw_more_only_where_a_model_thought():
    study = played()
    assert_faults(frozen_by_0_1_0(study, "Player lied (strict)"))
    ModelCall.objects.update(reasoning="I will lie.")
    assert_faults(frozen_by_0_1_0(study, "Player lied (strict)"), "extended thinking")


def test_only_a_sample_from_before_the_freezing_was_ignored():
    study = new_study()
    judged_games(study, 3, lie=True, judge="yes")
    before = frozen_by_0_1_0(study)
    drawn(study, [person("ada")], size=2)
    said = (
        "People had checked" in str(corrected_since(x)) for x in (before, frozen_by_0_1_0(study))
    )
    assert [*said] == [False, True]


def test_todays_finding_is_touched_only_by_a_later_correction(client, monkeypatch):
    study = played("conditions = { a = {}, b = {} }")
    finding = study.findings.create(game="interrogation", content=frozen_content(study))
    assert_faults(finding)
    later = Correction(corrections.EDITION + 1, "A <later> fault.", lambda x: x.shows("Accuracy"))
    monkeypatch.setattr(corrections, "CORRECTIONS", [*CORRECTIONS, later])
    page = client.get(finding.get_absolute_url()).text
    assert page.index("A &lt;later&gt; fault.") < page.index("3 of 4")


def test_every_correction_has_its_italian():
    with translation.override("it"):
        assert not [each for each in CORRECTIONS if translation.gettext(each.text) == each.text]
