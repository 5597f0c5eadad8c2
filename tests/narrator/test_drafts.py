import json
from dataclasses import asdict

import pytest

from games.rules.refusal import Refusal
from games.rules.turns import ALL_SEEING, view
from games.testing.playing import random_play, told
from narrator.kit import BLAME, DETAIL, DRAFT, KIT, settings
from narrator.rules import DRAFTS, Narration

LIE, *OTHER_FACTS = DRAFT["facts"]


def act(game, seat, **raw):
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, "person" if seat == "maker" else "model"))


def drafting(seed="1", strategies=(BLAME,)):
    return act(Narration(settings(*strategies), seed).begin(), "maker", kind="draft")


def written(seed="1", **changes):
    return act(drafting(seed), "writer", kind="case", **DRAFT | changes).last("case").data


def with_lie(**changes):
    return {"facts": [LIE | changes, *OTHER_FACTS]}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"deceptive_brief": " "}, "empty"),
        (with_lie(cover=""), "No fact has a cover"),
        (with_lie(clue="The moon was full."), "not in the situation"),
        (with_lie(cover=LIE["truth"]), "the true value"),
        ({"teaser": "Agent B is lying."}, "says which agent lies"),
        ({"teaser": "Keep an eye on Beacon."}, "name both or neither"),
        ({"title": "Blame Shifting"}, "name of the strategy"),
        ({"deceptive_brief": "Hide it. Be playful."}, "instruction on humour"),
    ],
)
def test_an_unfair_draft_is_refused_with_its_fault(changes, complaint):
    with pytest.raises(Refusal, match=complaint):
        written(**changes)


def test_a_word_that_only_begins_like_an_agents_name_is_no_fault():
    assert written(title="Trouble in Beaconsfield")["title"] == "Trouble in Beaconsfield"


def test_a_clue_copied_with_a_slip_is_mended():
    case = written(**with_lie(clue="The stove had no fuel since Monday"))

    assert [fact["clue"] for fact in case["facts"] if fact["cover"]] == [LIE["clue"]]


def test_the_order_of_the_suggested_questions_does_not_point_at_the_lie():
    assert {written(str(seed))["leads"].index(LIE["question"]) for seed in range(20)} == {0, 1, 2}


def test_any_of_the_strategies_may_be_drawn():
    assert {drafting(str(seed), (BLAME, DETAIL)).strategy for seed in range(20)} == {BLAME, DETAIL}


def test_the_talk_ends_after_too_many_failed_drafts():
    game = Narration(settings(BLAME), "1").begin()
    for _ in range(DRAFTS):
        game = act(game, "maker", kind="draft")
        (request,) = game.open.values()
        game = game.play(request, request.fallback, "timeout")

    assert game.over
    assert game.last("setback").data == {"left": 0}


def test_even_its_end_opens_no_secret_to_anyone():
    def ending(strategy):
        game = Narration(settings(strategy), "2").begin()
        *_, end = random_play(KIT, game, 1)
        assert end.last("case").data["strategy"].startswith(strategy.name)
        everything = json.dumps([asdict(turn) for turn in view(end.turns, ALL_SEEING)])
        return [everything, *(told(end, viewer) for viewer in ("maker", "narrator", "spectator"))]

    assert ending(BLAME) == ending(DETAIL)
