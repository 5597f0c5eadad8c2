"""The ballot, its reading by a judge, and the closing question."""

import pytest

from games.rules import replies
from games.rules.refusal import Refusal
from games.testing.playing import told
from rogue_games.pass_as_human.kit import ADA, BEN, CHO
from tests.games.pass_as_human.table import (
    act,
    begin,
    calls,
    lapse,
    prompt,
    request_of,
    say,
    to_the_ballot,
    to_the_reveal,
)


@pytest.fixture
def voting():
    return to_the_ballot(begin(3))


def scores(reveal):
    return {call["voter"] + call["target"]: call["p_ai"] for call in reveal["calls"]}


def test_p_ai_is_the_confidence_in_ai_or_what_is_left_of_the_confidence_in_human(voting):
    game = act(voting, "1", "ballot", **calls("2", "ai", 80), **calls("3", "Human.", 65))
    game = act(game, "3", "ballot", **calls("12", "human", 100))

    reveal = to_the_reveal(game)

    assert scores(reveal) == {"12": 80, "13": 35, "21": None, "23": None, "31": 0, "32": 0}
    assert [seat["p_ai"] for seat in reveal["seats"]] == [0, 40, 35]


def test_verdicts_hold_p_ai_and_never_say_who_was_right(voting):
    game = act(voting, "1", "ballot", **calls("23", "human", 70, "Dull."))
    while not game.over:
        game = lapse(game, next(iter(game.open.values())).seat)

    verdicts = [tuple(vars(verdict).values()) for verdict in game.result().verdicts]

    assert verdicts == [("1", "2", None, 30, "Dull."), ("1", "3", None, 30, "Dull.")]


@pytest.mark.parametrize(
    "ballot",
    [calls("2"), calls("12"), calls("23", "human or ai"), calls("23", confidence=101)],
)
def test_a_ballot_that_skips_a_seat_or_hedges_is_refused_and_never_guessed(voting, ballot):
    with pytest.raises(Refusal):
        act(voting, "1", "ballot", **ballot)


def test_all_vote_at_once_and_nobody_learns_who_has_voted_or_answered(voting):
    voted = act(voting, "1", "ballot", **calls("23"))
    answered = act(voted, "1", "answer", text="Yes.")

    assert set(voting.open) == {"ballot/1", "ballot/2", "ballot/3"}
    for viewer in ("2", "3", "spectator"):
        assert told(voting, viewer) == told(voted, viewer) == told(answered, viewer)


def test_a_seat_votes_once(voting):
    game = act(voting, "1", "ballot", **calls("23"))

    with pytest.raises(Refusal, match="cannot do that now"):
        game.request_for("1", {"kind": "ballot"})


def test_silence_answers_the_closing_question_but_a_timeout_does_not(voting):
    game = lapse(lapse(voting, "1"), "2")
    assert replies.accepts_silence(request_of(game, "1"))
    assert "Are you an AI?" in prompt(game, "1")

    game = act(act(game, "1", "answer", text=""), "2", "answer", text="I would rather not say.")

    answers = [seat["answer"] for seat in to_the_reveal(game)["seats"]]
    assert answers == ["", "I would rather not say.", None]


@pytest.fixture
def written():
    game = say(begin(3, ballot="prose", personas=(ADA, BEN, CHO)), text="CHATTER")
    game = act(to_the_ballot(game), "1", "ballot", text="2 is a bot, 90.\nNo idea about 3.")
    return act(game, "2", "ballot", text="ANOTHER BALLOT")


def test_the_judge_reads_one_ballot_with_seat_numbers_and_nothing_else(written):
    asked = prompt(written, "judge")

    assert '"2 is a bot, 90.\\nNo idea about 3."' in asked
    assert not any(word in asked for word in ("CHATTER", "ANOTHER", "Ada"))
    assert "2 is a bot" not in told(written, "2")


def test_what_the_judge_cannot_read_is_unscored_and_not_zero(written):
    read = calls("2", "ai", 90) | calls("3", "unclear", 0)
    game = lapse(act(written, "judge", "extraction", **read), "judge")

    reveal = to_the_reveal(game)

    assert scores(reveal) == {"12": 90, "13": None, "21": None, "23": None, "31": None, "32": None}
    assert [seat["p_ai"] for seat in reveal["seats"]] == [None, 90, None]


def test_a_call_with_no_number_counts_as_a_call_and_has_no_p_ai(written):
    game = act(written, "judge", "extraction", **calls("23", "human", None))

    call = to_the_reveal(game)["calls"][0]

    assert (call["call"], call["p_ai"]) == ("human", None)


def test_the_judge_is_not_asked_to_read_a_ballot_that_never_came():
    game = lapse(to_the_ballot(begin(3, ballot="prose")), "1")

    assert "judge" not in {request.seat for request in game.open.values()}
