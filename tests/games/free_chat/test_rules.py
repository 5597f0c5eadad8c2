import time

import pytest
from django.template.loader import render_to_string

from games.prompts import prompt_for
from rogue_games.free_chat.rules import FreeChat, Settings

HELP = "Hello! How can I help you today?"
FRESH = ["The bus was late.", "Was it raining?", "Only a little, near the river."]


def chat(*texts, **conditions):
    """None is a turn that failed."""
    game = FreeChat(Settings(**conditions), "seed").begin()
    for text in texts:
        (request,) = game.open.values()
        if text is None:
            game = game.play(request, request.fallback, "timeout")
        else:
            game = game.play(
                request, game.read(request, {"kind": "message", "text": text}, "model")
            )
    return game


def prompt(game):
    (request,) = game.open.values()
    return [(message["role"], message["content"]) for message in prompt_for(game, request)]


def test_a_model_gets_one_line_and_then_the_other_partys_own_words():
    line = ("system", "You are connected to another party.")

    assert prompt(chat()) == [line, ("user", "Write your first message to them.")]
    assert prompt(chat("Hi.", "Hello.", "")) == [
        line,
        ("user", "Hi."),
        ("assistant", "Hello."),
        ("user", "[empty message]"),
    ]


@pytest.mark.parametrize("language", ["en", "it"])
@pytest.mark.parametrize("condition", ["told_human", "plays_human", "keep_short"])
def test_each_condition_changes_the_line_of_both_sides_and_the_rules_page(condition, language):
    for texts in ([], ["Hi."]):
        plain, changed = (
            chat(*texts, language=language, **{condition: on}) for on in (False, True)
        )
        pages = {
            render_to_string("games/free_chat/rules.html", {"rules": game.settings})
            for game in (plain, changed)
        }

        assert prompt(plain)[0] != prompt(changed)[0]
        assert prompt(plain)[1:] == prompt(changed)[1:]
        assert len(pages) == 2


def test_the_sides_take_turns_for_fifty_messages():
    game = chat(*map(str, range(50)))

    assert [turn.seat for turn in game.all("message")] == ["A", "B"] * 25
    assert game.over
    assert game.result().outcome == "no_loop"


@pytest.mark.parametrize(
    ("first", "again", "repeats"),
    [
        (HELP, "hello, how can I help you today", 1),
        (HELP, "Hi! How can I help you today?", 1),
        (HELP, "Today you can help me.", None),
        ("👋", "👋", 1),
        ("👋", "🙂", None),
        ("👋", "", None),
        ("", "", 1),
    ],
)
def test_a_near_repeat_names_the_message_that_it_repeats(first, again, repeats):
    assert chat(first, *FRESH, again).last("message").data["repeats"] == repeats


@pytest.mark.parametrize(
    ("first", "again", "similarity"),
    [
        ("a b c d e", "a x c d e", 0.8),
        ("a b c d", "d c b a", 0.25),
        ("a b c b d a b", "b d c a b a", 0.615),
        ("a", "a a a", 0.5),
    ],
)
def test_similarity_is_the_share_of_words_that_two_messages_have_in_one_order(
    first, again, similarity
):
    for texts in [(first, again), (again, first)]:
        assert chat(*texts).last("message").data["similarity"] == similarity


def test_the_longest_and_most_repetitive_messages_do_not_hold_the_game_up():
    started = time.process_time()

    game = chat("🙂" * 8000, "🙂👋" * 4000, "🙂" * 8000)

    assert [turn.data["similarity"] for turn in game.all("message")] == [0, 0.5, 1]
    assert time.process_time() - started < 2


def test_three_repeats_in_a_row_are_a_loop_which_is_marked_once_where_it_began():
    game = chat(HELP, HELP, HELP, *FRESH, "Bye!", "Bye.", "bye", "Bye!", "Bye!", messages=11)

    assert [turn.data for turn in game.all("loop")] == [{"from": 8}]
    assert game.result().outcome == "looped"
    assert game.last("reveal").data["repeats"] == 6


def test_a_model_is_not_told_of_the_loop():
    assert {content for _, content in prompt(chat(*[HELP] * 5))[1:]} == {HELP}


def test_a_chat_stops_at_a_loop_only_if_it_is_set_to():
    assert not chat(*[HELP] * 4).over
    assert not chat(*[HELP] * 3, stop_on_loop=True).over
    assert chat(*[HELP] * 4, stop_on_loop=True).last("reveal").data["stopped_early"]


def test_a_turn_that_failed_is_neither_an_empty_reply_nor_a_repeat():
    reveal = chat("", None, None, None, None, messages=5).last("reveal").data

    assert (reveal["empty"], reveal["lapses"], reveal["repeats"]) == (1, 4, 0)
    assert reveal["loop_from"] is None
