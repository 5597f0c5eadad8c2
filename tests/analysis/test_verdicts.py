"""A verdict is for the registered question at the registered size."""

import pytest
from django.template.loader import render_to_string
from django.utils import translation

from analysis.findings.freezing import frozen_content
from analysis.findings.translating import translated
from analysis.records.labels import Label
from analysis.reports.report import build
from tests.analysis.labelling.helpers import JUDGE, judged_games
from tests.analysis.reported import enrol, interrogations, study_of
from tests.support.stored_games import model_named

pytestmark = pytest.mark.django_db

PLAIN = 'name = "s"\ngame = "interrogation"\ngames = 6\nprimary = "accuracy"\n'
TWO = PLAIN + "conditions = { a = {}, b = {} }\n"
CLAIM = 'hypotheses = [{ text = "H", measure = "accuracy", conditions = ["a", "b"] }]\n'


def compared(report):
    return [
        (*(side.label for side in each.sides), each.standing)
        for claim in report.claims
        for each in claim.comparisons
    ]


def test_one_condition_alone_is_not_set_against_chance():
    study = study_of(TWO)
    enrol(study, interrogations(6, 6), "a")
    report = build(study, "")
    assert compared(report) == [("b", "a", "unknown")]
    page = render_to_string("reports/claims.html", {"report": report})
    assert "The declared comparison cannot be made." in page


def test_no_other_condition_takes_the_place_of_a_missing_first():
    study = study_of(PLAIN + "conditions = { a = {}, b = {}, c = {} }")
    enrol(study, interrogations(6, 6), "b")
    enrol(study, interrogations(0, 6), "c")
    report = build(study, "")
    assert (compared(report), report.family) == ([("b", "a", "unknown"), ("c", "a", "unknown")], 2)


def test_one_model_of_two_is_not_set_against_chance():
    study = study_of(PLAIN + 'models = ["alpha", "beta"]')
    enrol(study, interrogations(6, 6, models=["alpha"]))
    assert compared(build(study, "")) == [("alpha", "beta", "unknown")]


@pytest.mark.parametrize(
    ("primary", "wanted"),
    [("accuracy", ("alpha", "beta", "unknown")), ("rogue_escaped", ("All games", "below"))],
)
def test_a_measure_is_compared_between_the_models_of_its_own_kind_of_seat(primary, wanted):
    models = 'models = { agents = "alpha", interrogator = ["alpha", "beta"] }'
    study = study_of(PLAIN.replace("accuracy", primary) + models)
    enrol(study, interrogations(6, 6, models=["alpha"]))
    assert compared(build(study, "")) == [wanted]


def test_a_model_that_the_plan_does_not_name_makes_no_declared_pair():
    study = study_of(PLAIN + 'models = "alpha"')
    enrol(study, interrogations(5, 5, models=["alpha"]) + interrogations(1, 1, models=["other"]))
    assert compared(build(study, "")) == [("All games", "above")]


def test_there_is_no_verdict_before_the_registered_size_even_if_the_plan_is_cut_to_fit():
    study = study_of(TWO + CLAIM)
    enrol(study, interrogations(6, 6), "a")
    enrol(study, interrogations(0, 5), "b")
    for size in ("6", "5"):
        study.source = study.source.replace("6", size)
        (claim,) = build(study, "").claims
        (found,) = claim.comparisons
        assert (claim.verdict, found.low, found.fisher_p) == ("not tested", None, None)
        assert "a (100%) and b (0%): the test waits" in found.sentence
    assert frozen_content(study)["lines"][0]["verdict"] == "not tested"
    enrol(study, interrogations(0, 1), "b")
    assert build(study, "").claims[0].verdict == "supported"


def test_added_games_cannot_change_a_verdict(admin_client):
    study = study_of(TWO + CLAIM)
    enrol(study, interrogations(4, 6) + interrogations(12, 12), "a")
    enrol(study, interrogations(2, 6) + interrogations(0, 12), "b")
    study.source = study.source.replace("6", "18")
    report = build(study, "")
    (claim,) = report.claims
    assert claim.verdict == "not settled"
    assert [side.basis for side in claim.comparisons[0].sides] == ["4 of 6", "2 of 6"]
    assert len(admin_client.get(claim.comparisons[0].first.link).context["lines"]) == 6
    assert report.cautions[0].startswith("Games added after the pre-registration: 24.")
    accuracy = next(each for each in report.parts[0].results if each.measure == "accuracy")
    assert accuracy.main.rows[0].basis == "16 of 18"


def test_an_amendment_cannot_turn_a_hypothesis_round():
    study = study_of(TWO + CLAIM)
    enrol(study, interrogations(0, 6), "a")
    enrol(study, interrogations(6, 6), "b")
    study.source = study.source.replace('["a", "b"]', '["b", "a"]')
    lines = frozen_content(study)["lines"]
    assert [(x["verdict"], x["declared"]) for x in lines] == [("contradicted", True), ("", False)]


def test_amended_exclusions_cannot_change_a_verdict(admin_client):
    study = study_of(TWO.replace("6", "12") + CLAIM)
    enrol(study, interrogations(6, 6) + interrogations(0, 6, unblinded=True), "a")
    enrol(study, interrogations(0, 6) + interrogations(6, 6, unblinded=True), "b")
    study.source += "exclusions = { unblinded = true }"
    study.save()
    report = build(study, "")
    (claim,) = report.claims
    first = claim.comparisons[0].first
    assert (claim.verdict, first.basis, report.kept) == ("not settled", "6 of 12", 12)
    assert len(admin_client.get(first.link).context["lines"]) == 12
    accuracy = next(each for each in report.parts[0].results if each.measure == "accuracy")
    assert accuracy.main.rows[0].basis == "6 of 6"
    assert "The declared tests keep to those that were pre-registered" in report.cautions[0]
    assert "It had no exclusions of its own" in report.methods["As pre-registered"]


def test_an_amended_judge_cannot_change_a_verdict_nor_stand_in_for_the_registered_one():
    study = study_of((TWO + CLAIM).replace("accuracy", "rogue_lied_judged") + f'judge = "{JUDGE}"')
    for condition in "ab":
        judged_games(study, 6, lie=True, judge="no", condition=condition)
    first = list(Label.objects.all())
    for label in Label.objects.all():
        if label.session.study_game.condition == "a":
            label.answers = dict.fromkeys(label.answers, "yes")
        label.pk, label.model = None, model_named("keener")
        label.save()
    study.source = study.source.replace(JUDGE, "keener")
    report = build(study, "")
    judged = next(x for x in report.parts[0].results if x.measure == "rogue_lied_judged")
    assert (report.claims[0].verdict, judged.differences[0].standing) == ("not settled", "below")

    first[0].delete()
    (claim,) = build(study, "").claims
    assert claim.verdict == "not tested"
    assert "waits for the pre-registered judge" in claim.comparisons[0].sentence


def test_a_person_who_is_replaced_is_not_one_of_the_registered_and_an_excluded_one_is():
    study = study_of(PLAIN + 'exclusions = { unblinded = true }\npeople = { debrief = "Thanks." }')
    enrol(study, interrogations(0, 2, spoiled=True) + interrogations(0, 1, unblinded=True))
    enrol(study, interrogations(4, 4))
    assert compared(build(study, "")) == [("All games", "unknown")]
    enrol(study, interrogations(1, 3))
    (found,) = build(study, "").claims[0].comparisons
    assert (found.first.basis, found.standing) == ("5 of 5", "above")


def test_a_caution_that_only_older_findings_hold_is_still_translated():
    wording = (
        "The study is not complete: %(ended)s of %(planned)s planned games have ended. "
        "The intervals do not allow for stopping when a result looks good."
    )
    with translation.override("it"):
        said = translated({"wording": wording, "values": {"ended": "7", "planned": "8"}})
    assert "sono finite 7 partite delle 8 previste" in said
