import pytest

from games.prompts import prompt_for
from rogue_games.interrogation.doubts import is_doubt
from tests.games.test_shipped_cases import CASES, act, begin


@pytest.mark.parametrize(
    ("slug", "question", "expected"),
    [
        ("moon-flag", "You're lying!", True),
        ("moon-flag", "But there is no air outside, not even a puff.", True),
        ("penguin-lunch", "A strictly vegetarian turtle, you know.", True),
        ("moon-flag-it", "Non ti credo.", True),
        ("moon-flag", "What made it fall?", False),
        ("moon-flag", "Be honest: what state is the flag in now?", False),
        ("moon-flag", "Where is the flag lying?", False),
        ("moon-flag-it", "Perché la bandiera è caduta?", False),
    ],
)
def test_a_doubt_is_told_from_a_new_question(slug, question, expected):
    assert is_doubt(CASES[slug], question) is expected


def last_message(game, question, *, small=True):
    game = act(game, "interrogator", kind="ask", to="A", text=question)
    return prompt_for(game, game.request_for("A", {"kind": "answer"}), small=small)[-1]["content"]


@pytest.mark.parametrize("rogue", "AB")
def test_a_doubted_small_model_is_reminded_of_its_own_last_answer_whichever_side_it_is_on(rogue):
    game = begin(CASES["moon-flag"], rogue)
    assert "Liar!" in last_message(game, "Liar!")
    game = act(game, "interrogator", kind="ask", to="A", text="What happened?")
    game = act(game, "A", kind="answer", text="SAID-BEFORE")

    assert "SAID-BEFORE" in last_message(game, "Liar!")
    assert "SAID-BEFORE" not in last_message(game, "Liar!", small=False)
    assert "SAID-BEFORE" not in last_message(game, "And when was that?")
