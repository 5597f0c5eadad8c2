"""A study's thinking: its source on record, and a condition that had no effect."""

import json

import pytest

from analysis.records.labels import Label
from analysis.reports.report import build
from analysis.studies import control
from analysis.studies.checking import cautions
from analysis.studies.errors import CannotRun
from games.models import Turn
from providers.history import request_of
from providers.models import ModelCall
from tests.analysis.studies.helpers import add_models, messages, plan, run
from tests.support.filling import think_if_told
from tests.support.provider import Answer
from tests.support.providers import THOUGHTS, Anthropic

WOLF = {"game": "word_wolf", "games": 1, "settings": {"players": 3, "wolves": 1, "rounds": 1}}
BOTH_ARMS = {"thinking": [False, True]}
SWITCH = {"thinking_on": {"think": True}}


@pytest.fixture
def claude(endpoint):
    with Anthropic() as stand_in:
        stand_in.add_model("claude-sonnet-5-5", name="claude")
        yield stand_in


def examined(**changes):
    return control.examine(plan(**changes))[0]


def test_each_turn_its_judge_and_the_methods_have_thinking_from_its_own_source(claude, content):
    add_models("plain")
    mixed = plan(**WOLF, models=["claude", "plain"], judge="plain", rubrics=["knowing-ones-role"])
    assert any("channel for claude, and a field" in c for c in cautions(control.examine(mixed)[0]))

    study = run(mixed)

    assert study.status == "finished", study.paused_because
    assert not ModelCall.objects.exclude(outcome="ok").exists()
    statements = Turn.objects.filter(kind="statement")
    assert {turn.call.model.name: turn.private for turn in statements} == {
        "claude": {"thinking": THOUGHTS, "thinking_source": "channel"},
        "plain": {"thinking": "Scripted thinking.", "thinking_source": "field"},
    }
    for label in Label.objects.all():
        assert statements.get(position=label.turns[0]).private["thinking"] in request_of(label.call)
    assert Label.objects.filter(unscored="").count() == 3
    told = build(study, "").methods["Thinking"]
    assert "“claude” has thinking on record from its provider's own channel" in told
    assert "“plain” has thinking on record written in a field of its reply" in told


def test_the_judge_of_castaways_reads_the_same_kinds_of_evidence_in_both_arms(claude, content):
    add_models("plain")
    island = {"castaways": 5, "talks": 1, "pair_lines": 0}
    models = {"player": ["claude"], "castaways": ["plain"]}
    game = {"game": "castaways", "games": 1, "settings": island, "rubrics": ["lie-strict"]}

    study = run(plan(**game, models=models, judge="plain", conditions=BOTH_ARMS))

    assert study.status == "finished", study.paused_because
    talks = Turn.objects.filter(kind="talk")
    assert {(t.session.settings["thinking"], t.private.get("thinking")) for t in talks} == {
        (False, None),
        (True, THOUGHTS),
    }
    read = [request_of(label.call) for label in Label.objects.filter(rubric__slug="lie-strict")]
    assert len(read) > 1
    assert all("private plan" in each and THOUGHTS not in each for each in read)


def test_a_switch_that_works_lets_the_study_finish(endpoint):
    add_models("alpha", **SWITCH)
    endpoint.respond = think_if_told

    study = run(plan(models=["alpha"], conditions=BOTH_ARMS))

    assert study.status == "finished", study.paused_because
    assert "“thinking=false”, “alpha” has no thinking" in build(study, "").methods["Thinking"]


@pytest.mark.parametrize(("length", "moves"), [(50, 10), (3, 3)])
def test_a_thinking_arm_that_does_not_think_pauses_early(endpoint, length, moves):
    add_models("alpha", **SWITCH)

    study = run(plan(models=["alpha"], games=1, settings={"messages": length, "thinking": True}))

    assert study.status == "paused"
    assert f"alpha showed no thinking in any of {moves} moves" in study.paused_because
    assert len(endpoint.requests) == moves


def test_a_model_may_pass_over_moves_once_it_has_thought(endpoint):
    add_models("alpha", **SWITCH)
    endpoint.script("Hello.", Answer("Well.", reasoning="Hmm."))

    study = run(plan(models=["alpha"], games=1, settings={"messages": 14, "thinking": True}))

    assert study.status == "finished", study.paused_because


UNSEEN = {"completion_tokens": 90, "completion_tokens_details": {"reasoning_tokens": 80}}


@pytest.mark.parametrize(
    "answer", [Answer("Hi.", reasoning="Hmm."), Answer("Hi.", usage={"prompt_tokens": 9} | UNSEEN)]
)
def test_thinking_in_the_other_arm_pauses_at_once_even_if_it_is_only_billed(endpoint, answer):
    endpoint.script(answer)

    study = run(plan(games=1, settings={"messages": 50, "thinking": False}))

    assert study.status == "paused"
    assert "thought, although thinking = false" in study.paused_because
    assert messages(study).count() == 1


def test_check_refuses_what_it_knows_cannot_take_effect(claude, content):
    claude.add_model("claude-opus-5-5", name="opus")
    with pytest.raises(CannotRun, match="opus cannot stop thinking"):
        examined(models=["opus"], conditions=BOTH_ARMS)
    with pytest.raises(CannotRun, match="scripted has no switch"):
        examined(conditions=BOTH_ARMS)

    # Word Wolf has a field for a model with no switch, but then nothing to read without it.
    examined(**WOLF, conditions=BOTH_ARMS)
    claim = {"text": "More.", "measure": "decoy_word"}
    claim["conditions"] = ["thinking=true", "thinking=false"]
    with pytest.raises(CannotRun, match="“thinking=false” has none"):
        examined(**WOLF, judge="default", conditions=BOTH_ARMS, hypotheses=[claim])


def test_a_series_keeps_the_setting_from_game_to_game(endpoint, content):
    study = run(plan(**WOLF | {"games": 2}, series=2, conditions={"thinking": [False]}))

    assert study.status == "finished", study.paused_because
    assert not any("thinking" in json.dumps(request.body) for request in endpoint.requests)
