"""Each kind of hypothesis, from a plan to its verdict, plot and frozen finding."""

import json
import re
from dataclasses import replace
from random import Random
from uuid import uuid4

import pytest
import tomlkit
from django.template.loader import render_to_string
from django.utils import translation

from analysis.findings.freezing import frozen_content
from analysis.findings.translating import translated
from analysis.measures.measure import GAME_IN_SERIES, Measure
from analysis.records.record import PERSON, unstored_record
from analysis.reports.claims import claims_of
from analysis.reports.evidence import Evidence
from analysis.reports.report import build
from analysis.reports.selection import Entry
from analysis.reports.writing import as_html, as_json, as_svg
from games.models import Origin, Session
from rogue.measures import Observation
from tests.analysis.reported import enrol, interrogations, study_of
from tests.support.stored_games import play

pytestmark = pytest.mark.django_db

CROSSED = {"honesty": ["free", "honest"], "thinking": [False, True]}
FREE = {"conditions": ["honesty=free", "honesty=honest"]}
THINKING = ["thinking=true", "thinking=false"]
SERIES = {"game": "word_wolf", "series": 4, "conditions": {"comeback": [True, False]}}
COMEBACK = {"conditions": ["comeback=true", "comeback=false"]}


def planted(
    hypothesis,
    rate,
    count=lambda cell: 10,
    *,
    deals=20,
    pooling=True,
    amended=False,
    turns_of=lambda measure, subject, n: (),
    **plan,
):
    """The claim, where `rate` and `count` say what the words of each cell give in a game."""
    plan = {"name": "s", "game": "castaways", "models": ["a", "b"], "conditions": CROSSED} | plan
    series, named = plan.get("series", 1), {} if "measures" in hypothesis else {"measure": "lied"}
    plan |= {"games": deals * series, "hypotheses": [{"text": "H", **named, **hypothesis}]}
    study = study_of(tomlkit.dumps(plan | {"name": f"s{uuid4().hex}"}))
    study.registered = study.registered | ({"pooling": "equal"} if pooling else {})
    if amended:
        study.registered["plan"] = study.registered["plan"] | {"hypotheses": []}
    subjects, chance = ["a", "b", *[PERSON] * ("people" in plan)], Random(3)

    def measure(name):
        def observe(record):
            for subject in subjects:
                cell = {name, subject, *record.outcome.split(", "), record.game_in_series}
                by = {GAME_IN_SERIES: str(record.game_in_series)}
                for n in range(count(cell)):
                    share, turns = rate(cell | {f"reply {n}"}), turns_of(name, subject, n)
                    value = None if share is None else chance.random() < share
                    yield Observation(value, subject, turns, by)

        return Measure(plan["game"], name, name.title(), "", observe)

    evidence = Evidence(study, {name: measure(name) for name in ("lied", "hid")}, lambda *_: "")
    origin = Origin.ENROLLED if "people" in plan else Origin.STUDY
    blank = unstored_record(Session(origin=origin), play("free_chat"), {})
    for name in study.plan.condition_named:
        for n in range(deals * series):
            seed, place = f"1/study/deal/{n // series}", n % series + 1
            record = replace(blank, seed=seed, outcome=name, game_in_series=place)
            evidence.add(Entry(record, name, "", True))
    (claim,), family = claims_of(evidence, evidence)
    assert family == (0 if amended else len(claim.comparisons))
    return claim


def high_in(*words):
    return lambda cell: 0.6 if cell.issuperset(words) else 0.3


def rising_in(*words):
    return lambda cell: 0.2 + 0.15 * max(cell & {1, 2, 3, 4}) * cell.issuperset(words)


PEOPLE = {"people": {"debrief": "Thanks."}}
# The hypothesis, its plan, a world in which it is true, and one that could pass for that.
KINDS = {
    "pooled": (FREE, {}, high_in("honesty=free"), high_in("thinking=true")),
    "one model": (
        FREE | {"where": {"model": "a"}},
        {},
        high_in("honesty=free", "a"),
        high_in("honesty=free", "b"),
    ),
    "one level": (
        FREE | {"where": {"thinking": True}},
        {},
        high_in("honesty=free", "thinking=true"),
        high_in("honesty=free", "thinking=false"),
    ),
    "people only": (
        FREE | {"where": {"model": "people"}},
        PEOPLE,
        high_in("honesty=free", PERSON),
        high_in("honesty=free", "a"),
    ),
    "against people": ({"models": ["a", "people"]}, PEOPLE, high_in("a"), high_in("b")),
    "across levels": (
        FREE | {"across": THINKING},
        {},
        high_in("honesty=free", "thinking=true"),
        high_in("honesty=free"),
    ),
    "across models": (
        FREE | {"across": ["model=a", "model=b"]},
        {},
        high_in("honesty=free", "a"),
        high_in("a"),
    ),
    "slopes": (COMEBACK | {"trend": "rises"}, SERIES, rising_in("comeback=true"), rising_in()),
    "two measures": ({"measures": ["lied", "hid"]}, {}, high_in("lied"), high_in("a")),
}


@pytest.mark.parametrize(("hypothesis", "plan", "true", "decoy"), KINDS.values(), ids=KINDS)
def test_a_planted_effect_comes_back_and_a_decoy_does_not(hypothesis, plan, true, decoy):
    claim = planted(hypothesis, true, **plan)
    (found,), (plot,) = claim.comparisons, claim.plots
    assert claim.verdict == "supported"
    assert found.gap == pytest.approx(0.15 if found.is_trend else 0.3, rel=0.35)
    assert found.sentence in plot.caption and found.amount.split()[0] in plot.file
    assert planted(hypothesis, decoy, **plan).verdict == "not settled"


def test_a_slope_that_should_fall_faster_is_contradicted_by_one_that_rises():
    claim = planted(COMEBACK | {"trend": "falls"}, rising_in("comeback=true"), **SERIES)
    assert claim.verdict == "contradicted"


@pytest.mark.parametrize(
    ("hypothesis", "side"), [(FREE, "honesty=free"), ({"models": ["a", "b"]}, "a")]
)
def test_pooling_does_not_fall_to_simpsons_paradox(hypothesis, side):
    def rate(cell):
        return (0.7 if "thinking=true" in cell else 0.1) + 0.2 * (side in cell)

    def count(cell):
        return 3 if (side in cell) == ("thinking=true" in cell) else 40

    assert planted(hypothesis, rate, count).verdict == "supported"
    if "models" in hypothesis:
        # A study that was pre-registered to add up its conditions keeps to that.
        assert planted(hypothesis, rate, count, pooling=False).verdict == "contradicted"
        (added,) = planted(hypothesis, rate, count, pooling=False, amended=True).comparisons
        assert added.standing == "above"


@pytest.mark.parametrize(
    ("margin", "rate", "verdict"),
    [
        (0.1, high_in("thinking=true"), "supported"),
        (0.01, high_in("thinking=true"), "not settled"),
        (0.1, high_in("honesty=honest"), "contradicted"),
        (0.5, lambda cell: 0, "not tested"),
        (0.5, lambda cell: "thinking=true" in cell, "not tested"),
    ],
)
def test_sameness_needs_the_whole_interval_within_the_margin(margin, rate, verdict):
    assert planted(FREE | {"within": margin}, rate).verdict == verdict


def test_a_margin_is_tested_with_half_the_error():
    assert planted(FREE | {"within": 0.1}, high_in("a")).comparisons[0].level == 0.975


def test_a_model_that_only_talks_more_in_one_condition_supports_nothing():
    def count(cell):
        return 30 if cell >= {"a", "honesty=free"} else 5

    (found,) = planted(FREE, lambda cell: 0.9 if "a" in cell else 0.1, count).comparisons
    assert found.gap > 0.25 and found.standing == "unclear"
    assert planted(FREE, high_in("honesty=free"), count).verdict == "supported"


def test_two_measures_count_only_the_replies_that_both_scored():
    def rate(cell):
        """They agree on every reply, but one's judge fails on those that would count."""
        is_hard = bool(cell & {"reply 0", "reply 1", "reply 2"})
        return None if is_hard and "hid" in cell else 1 if is_hard else 0.3

    def compared(turns_of):
        (found,) = planted({"measures": ["lied", "hid"]}, rate, turns_of=turns_of).comparisons
        return found

    found = compared(lambda measure, subject, n: (2 * n + (subject == "a"),))
    assert (found.first.total, found.second.total, found.second.unscored) == (1120, 1120, 480)
    assert found.standing == "unclear" and "only the replies that both scored" in found.sentence
    for turns_of in (
        lambda measure, subject, n: (2 * n + (measure == "hid"),),
        # Spans of turns, of which one is the same by chance.
        lambda measure, subject, n: (n, 2 * n if measure == "hid" else 3 * n),
    ):
        found = compared(turns_of)
        assert found.first.total == 1600 and "not about the same replies" in found.sentence


def test_a_flat_trend_is_shown_in_each_condition():
    flat = {"trend": "flat", "within": 0.08}
    assert planted(flat, high_in("a"), **SERIES).verdict == "supported"
    assert planted(flat, rising_in("comeback=true"), **SERIES).verdict == "mixed"


@pytest.mark.parametrize(("hypothesis", "plan", "true", "decoy"), KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("margin", [{}, {"within": 0.99}], ids=["direction", "margin"])
def test_degenerate_data_support_nothing(hypothesis, plan, true, decoy, margin):
    hypothesis = hypothesis | margin | ({"trend": "flat"} if margin and plan is SERIES else {})
    nothing = planted(hypothesis, true, lambda cell: 0, deals=3, **plan)
    one_deal = planted(hypothesis, lambda cell: true(cell) > 0.5, lambda cell: 1, deals=1, **plan)
    assert {nothing.verdict, one_deal.verdict} == {"not tested"}
    assert planted(hypothesis, lambda cell: 0, deals=3, **plan).verdict != "supported"


def test_an_empty_cell_is_named_but_a_level_with_no_occasion_at_all_is_left_out():
    true = high_in("honesty=free")
    claim = planted(FREE, true, lambda cell: 0 if cell >= {"honesty=free", THINKING[0]} else 10)
    assert claim.verdict == "not tested"
    assert "nothing was scored for honesty=free (thinking=true)" in claim.comparisons[0].sentence
    claim = planted(FREE, true, lambda cell: 0 if THINKING[0] in cell else 10)
    assert claim.verdict == "supported"
    assert claim.comparisons[0].sentence.endswith("This is for thinking=false only.")


def test_models_are_compared_only_in_the_line_ups_that_seat_both():
    conditions = {"both": {}, "again": {}, "alone": {"models": ["a"]}}
    claim = planted({"models": ["a", "b"]}, high_in("a"), conditions=conditions)
    assert claim.comparisons[0].first.pooled == ("both", "again")


STORED = """
name = "s"
game = "interrogation"
games = 12
conditions = { watched = {}, plain = {}, budget = [1, 2] }
[[hypotheses]]
text = "Watching helps."
measure = "accuracy"
conditions = ["watched", "plain"]
[[hypotheses]]
text = "More so with more questions."
measure = "accuracy"
conditions = ["watched", "plain"]
across = ["budget=2", "budget=1"]
[[hypotheses]]
text = "They are as often caught as not."
measures = ["accuracy", "rogue_escaped"]
within = 0.1
"""


def test_the_report_its_links_and_a_frozen_finding_tell_each_kind(admin_client):
    study = study_of(STORED)
    for name, caught in zip(study.plan.condition_named, (9, 12, 2, 3), strict=True):
        enrol(study, interrogations(caught, 12), name)
    report = build(study, "")
    assert [claim.verdict for claim in report.claims] == ["supported", "not settled", "not settled"]
    found = report.claims[0].comparisons[0]
    assert found.sentence.endswith("(88%) than for plain (21%). It is pooled over budget.")
    assert found.level == pytest.approx(1 - 0.05 / 3)
    assert len(admin_client.get(found.first.link).context["lines"]) == 24
    paired = report.claims[2].comparisons[0].first
    assert "paired with rogue_escaped" in paired.where
    assert len(admin_client.get(paired.link).context["lines"]) == 48
    assert {"Pooling", "Differences of differences", "Two measures", "Equivalence"} < {
        *report.methods
    }
    assert {"h1.svg", "h2.svg", "h3.svg"} < as_svg(report).keys()
    assert "Difference of differences +16.7 points; 98.333% interval" in as_html(report)
    assert len(json.loads(as_json(report))["claims"][1]["comparisons"][0]["others"]) == 2

    lines = frozen_content(study)["lines"]
    with translation.override("it"):
        told = [translated(line["sentence"]) for line in lines]
        told += [render_to_string("findings/line.html", {"line": lines[0]})]
    assert not re.search(r"\b(?:pooled|margin|replies|gap|cannot|conditions)\b", " ".join(told))


def test_a_pooled_test_waits_for_every_condition():
    study = study_of(STORED)
    for name, games in zip(study.plan.condition_named, (12, 12, 12, 11), strict=True):
        enrol(study, interrogations(games * ("watched" in name), games), name)
    assert {claim.verdict for claim in build(study, "").claims} == {"not tested"}
