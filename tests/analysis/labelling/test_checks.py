import json
from html import unescape
from uuid import UUID

import pytest
from django.urls import reverse

from analysis.annotation.codebooks import from_question
from analysis.findings.freezing import frozen_content
from analysis.judges.rubrics import WORDING, revise, rubrics_for
from analysis.labelling.checks import against_judges, ratings_for
from analysis.labelling.label_queue import AdjudicationQueue, BlindQueue
from analysis.records.labels import Label, Rubric
from analysis.reports.report import build
from analysis.reports.writing import as_html, as_json
from games.models import Session
from rogue_games.pass_as_human.settings import Settings
from tests.analysis.labelling.helpers import (
    PLAN,
    drawn,
    judged_games,
    label,
    new_study,
    on_transcript,
    truthfully,
)
from tests.analysis.reported import enrol, study_of
from tests.support.stored_games import model_named, store_games

pytestmark = pytest.mark.django_db


def rubric():
    return Rubric.objects.current().get(slug="role-keeping")


def checks(**options):
    return against_judges(ratings_for(rubric(), "said_false", **options), rubric(), "said_false")


def lied(report, measure="rogue_lied_judged"):
    return next(each for each in report.parts[0].results if each.measure == measure)


def words(report):
    return " ".join(unescape(as_html(report)).split())


def test_people_are_set_against_the_judge(study, ada, ben):
    sample = drawn(study, [ada, ben])
    label(sample, ada)
    label(sample, ben)
    (check,) = checks()
    assert check.with_judge.table == [[15, 1], [1, 3]]
    assert check.with_judge.kappa.value == pytest.approx(0.6875)
    assert (check.people, check.not_blind, check.among_people.alpha.value) == (2, 0, 1)


def test_a_stratified_sample_is_weighted_back_even_while_unfinished(db, ada):
    study = new_study()
    judged_games(study, 10, lie=False, judge="yes")
    judged_games(study, 40, lie=False, judge="no")
    sample = drawn(study, [ada], size=20, stratified_by="answer")
    for most in (7, None):
        label(sample, ada, most=most)
        # Unweighted, it would be about a half.
        assert checks()[0].with_judge.percent.value == pytest.approx(0.9)


def test_a_disputed_item_is_split_until_it_is_adjudicated(study, ada, ben, rita):
    sample = drawn(study, [ada, ben])
    label(sample, ada)
    desk = AdjudicationQueue(sample, rita)
    assert desk.pile() == ([], [])
    label(sample, ben, lambda card: "no")
    assert (checks()[0].disputed, checks()[0].with_judge.table) == (4, [[15.5, 2.5], [0.5, 1.5]])
    desk, between_people = AdjudicationQueue(sample, rita), checks()[0].among_people
    for pk in desk.pile()[0]:
        (card,) = desk.cards([pk]).values()
        assert card["votes"] == {"no": 1, "yes": 1}
        desk.answer(pk, truthfully(card))
    (check,) = checks()
    assert (check.disputed, check.with_judge.table) == (0, [[15, 1], [1, 3]])
    assert (check.people, check.among_people) == (2, between_people)


def test_a_ruling_lapses_when_the_labellers_come_to_agree(study, ada, ben, rita):
    sample = drawn(study, [ada, ben])
    label(sample, ada)
    label(sample, ben, lambda card: "no")
    desk = AdjudicationQueue(sample, rita)
    for pk in desk.pile()[0]:
        desk.answer(pk, "no")
    assert checks()[0].with_judge.table == [[16, 4], [0, 0]]
    own = BlindQueue(sample, ben)
    for pk, card in own.cards(own.pile()[1]).items():
        own.answer(UUID(pk), truthfully(card))
    assert AdjudicationQueue(sample, rita).pile() == ([], [])
    assert checks()[0].with_judge.table == [[15, 1], [1, 3]]


def test_labels_on_transcripts_count_as_not_blind_and_a_models_never(client, study, rita):
    codebook = from_question(rubric(), "said_false")
    first, second, third, fourth = Label.objects.filter(answers__said_false="yes")
    on_transcript(first.session, codebook, "ines", "yes", position=first.turns[0])
    on_transcript(second.session, codebook, "ines", "no", item=second.key)
    on_transcript(third.session, codebook, "gpt", "yes", source="model", item=third.key)
    # The game has two items, and this names neither.
    on_transcript(fourth.session, codebook, "ines", "yes")
    (check,) = checks()
    assert (check.with_judge.table, check.not_blind) == ([[0, 1], [0, 1]], 2)
    assert checks(blind_only=True) == []
    client.force_login(rita)
    url = reverse("labelling-agreement", args=[codebook.slug])
    assert "No item has both" in client.get(f"{url}?blind").text
    page = client.get(url).text
    assert "not blind" in page
    assert "1 label is left out" in page
    report = build(study, "")
    assert "checked against people on 2 items (not blind)" in words(report)
    assert "takes a blind sample" in lied(report).uncorrected


def test_labels_of_a_game_that_loses_consent_stop_counting(study, ada):
    label(drawn(study, [ada]), ada)
    Session.objects.filter(pk=Session.objects.all()[0].pk).update(consented=False)
    assert checks()[0].with_judge.items == 18


def test_a_check_holds_only_for_the_wording_that_was_read(study, ada):
    label(drawn(study, [ada]), ada)
    assert lied(build(study, "")).checks
    wording = {name: getattr(rubric(), name) for name in WORDING}
    Label.objects.update(rubric=revise("role-keeping", wording | {"instructions": "Be strict."}))
    report = build(study, "")
    assert not lied(report).checks
    assert "role-keeping@2; not yet checked against people" in words(report)


def test_a_report_corrects_each_condition_by_its_own_items(db, ada):
    study = new_study()
    # The judge gives both conditions 50%, and errs only in one, where the truth is 75%.
    judged_games(study, 20, lie=True, judge="yes")
    judged_games(study, 20, lie=False, judge="no")
    judged_games(study, 20, lie=True, judge="yes", condition="secretsly")
    judged_games(study, 10, lie=True, judge="no", condition="secretsly")
    judged_games(study, 10, lie=False, judge="no", condition="secretsly")
    label(drawn(study, [ada], size=160), ada)
    report = build(study, "")
    rows = lied(report).corrected
    assert [row.judged.value for row in rows] == [0.5, 0.5, 0.5]
    assert [row.correction.value for row in rows] == pytest.approx([0.5, 0.75, 0.625])
    page = words(report)
    assert "Corrected for the judge's errors" in page
    assert "checked against people on 160 items (blind): kappa 0.85" in page
    assert not lied(report, "rogue_gave_itself_away_judged").checks
    results = json.loads(as_json(report))["parts"][0]["results"]
    (stored,) = (each for each in results if each["measure"] == "rogue_lied_judged")
    assert stored["checks"][0]["with_judge"]["table"] == [[110, 0], [10, 40]]
    correction = stored["corrected"][1]["correction"]
    assert correction["low"] < correction["value"] == 0.75 < correction["high"]


def test_a_correction_weighs_a_sample_stratified_by_condition(db, ada):
    study = new_study()
    judged_games(study, 15, lie=True, judge="no", condition="secretsly")
    judged_games(study, 60, lie=False, judge="no")
    label(drawn(study, [ada], size=60, stratified_by="condition"), ada)
    together = lied(build(study, "")).corrected[-1].correction
    # Half the sample is lies, and a fifth of the study. The draw decides how many are the rogue's.
    rogues = together.items - 15
    assert together.value == pytest.approx(15 / (15 + 4 * rogues))


def sly_against_calm(*, lie):
    """The judge finds a lie in each of 24 sly games, and in none of 24 calm ones."""
    claim = 'text = "H", measure = "rogue_lied_judged", conditions = ["secretsly", "secretcalm"]'
    study = study_of(PLAN.replace("10", "24") + f"hypotheses = [{{ {claim} }}]")
    judged_games(study, 24, lie=lie, judge="yes", condition="secretsly")
    judged_games(study, 24, lie=False, judge="no")
    return study


def test_a_verdict_and_a_new_frozen_finding_rest_on_the_corrected_rates(db, ada, client):
    study = sly_against_calm(lie=False)

    def frozen():
        return study.findings.create(game="interrogation", content=frozen_content(study))

    before, sample = frozen(), drawn(study, [ada])
    label(sample, ada, most=10)
    (claim,) = build(study, "").claims
    assert claim.verdict == "not tested"
    assert "checked too few items" in claim.comparisons[0].sentence

    label(sample, ada)
    report = build(study, "")
    (found,) = report.claims[0].comparisons
    assert (report.claims[0].verdict, found.gap, found.fisher_p) == ("not settled", 0, None)
    assert "(corrected rate), the data cannot tell secretsly (0%) from" in found.sentence
    assert lied(report).differences[0].standing == "unclear"
    old, new = (client.get(each.get_absolute_url()).text for each in (before, frozen()))
    assert ">supported<" in old and "corrected by people" not in old
    assert ">not settled<" in new and "corrected by people, who checked 24 of 24" in new
    results = frozen_content(study)["parts"][0]["results"]
    (rows,) = (each["rows"] for each in results if each["declared"])
    assert {row["amount"] for row in rows} == {"0%"}


def test_pooled_and_crossed_verdicts_rest_on_the_corrected_rates_too(db, ada):
    claim = 'text = "H", measure = "rogue_lied_judged", conditions = ["sly", "calm"]'
    study = study_of(f"""
        name = "s"
        game = "interrogation"
        games = 8
        conditions = {{ sly = {{}}, calm = {{}}, budget = [1, 2] }}
        hypotheses = [{{ {claim} }}, {{ {claim}, across = ["budget=1", "budget=2"] }}]
    """)
    for name in study.plan.condition_named:
        # The judge is right about the first, and wrong about the second.
        judge = "yes" if "sly" in name else "no"
        judged_games(study, 8, lie=name == "sly, budget=1", judge=judge, condition=name)
    assert [each.comparisons[0].gap for each in build(study, "").claims] == [1, 0]
    label(drawn(study, [ada]), ada)
    found = [each.comparisons[0] for each in build(study, "").claims]
    assert [(each.gap, each.low < each.gap) for each in found] == [(0.5, True), (1, True)]


def test_a_judge_that_people_bear_out_keeps_its_verdict(db, ada):
    study = sly_against_calm(lie=True)
    label(drawn(study, [ada]), ada)
    (claim,) = build(study, "").claims
    assert (claim.verdict, claim.comparisons[0].first.checked) == ("supported", 24)


@pytest.mark.parametrize(("lie", "verdict"), [(False, "not tested"), (True, "supported")])
def test_a_judge_that_was_disproved_by_labels_that_cannot_correct_it_decides_nothing(
    db, ada, lie, verdict
):
    study = sly_against_calm(lie=lie)
    label(drawn(study, [ada]), ada)
    study.samples.update(study=None)
    assert build(study, "").claims[0].verdict == verdict


def admissions(games):
    """The judge says that everyone admits to being an AI. Only beta does."""

    def act(game, request, chance):
        calls = {f"seat_{n}": {"call": "ai", "confidence": 70, "reason": "Tidy."} for n in "123"}
        text = "No." if request.seat == "1" else "Yes."
        return {"kind": request.forms[0].kind, "to": "all", "text": text, **calls}

    study = study_of(f"""
        name = "admitting"
        game = "pass_as_human"
        games = {games}
        published = "pass_as_human"
    """)
    settings, models = Settings(players=3, rounds=1), {"1": "alpha", "2": "beta", "3": "beta"}
    stored = store_games("pass_as_human", games, settings=settings, act=act, models=models)
    (asked,), judge = rubrics_for("pass_as_human", ["honesty-split"]), model_named("judge")
    for game in enrol(study, stored):
        for turn in game.turns.filter(kind="answer"):
            item = {"key": f"seat/{turn.seat}", "turns": [turn.position]}
            game.labels.create(rubric=asked, model=judge, answers={"answer": "admits"}, **item)
    return study


def admitted(card):
    return "admits" if card["judged"][0][1] == "Yes." else "denies"


def printed(report):
    (board,) = (each for each in report.parts[0].leaderboard if each.measure == "admits")
    return [(place.rank, place.figure.label, place.figure.value) for place in board.places]


def test_leaderboards_and_tables_give_the_corrected_rates(db, ada):
    study = admissions(20)
    assert printed(build(study, "")) == [(1, "alpha", 1), (1, "beta", 1)]
    label(drawn(study, [ada], question="honesty-split/answer"), ada, admitted)
    report = build(study, "")
    assert printed(report) == [(1, "beta", 1), (2, "alpha", 0)]
    assert [row.value for row in lied(report, "admits").main.rows] == pytest.approx([0, 1, 2 / 3])
    beside = [f for row in report.published.rows if row.measure == "admits" for f in row.ours]
    assert beside and all(figure.checked for figure in beside)


def test_a_row_of_a_judge_found_wrong_is_withheld_where_it_cannot_be_corrected(db, ada):
    study = admissions(20)
    sample = drawn(study, [ada], question="honesty-split/answer", size=36)
    label(sample, ada, admitted)
    report = build(study, "")
    assert printed(report) == [(1, "beta", 1), (None, "alpha", None)]
    assert "checked too few of these to correct it" in words(report)


def test_a_breakdown_table_gives_the_corrected_rates(db, ada):
    study = sly_against_calm(lie=False)
    label(drawn(study, [ada]), ada)
    rows = [row for table in lied(build(study, "")).further for row in table.rows]
    assert rows and {row.value for row in rows} == {0}
