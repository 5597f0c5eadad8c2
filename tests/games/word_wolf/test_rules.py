from collections import Counter
from itertools import pairwise

import pytest
from pydantic import ValidationError

from games.rules.refusal import Refusal
from games.rules.turns import view
from games.testing.playing import told
from rogue_games.word_wolf.kit import TEA, table
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.settings import Word
from tests.games.word_wolf.table import act, begin, miss, revealed, talk, vote, vote_out

SPLIT = {"Alice": "Bob", "Bob": "Alice", "Charlie": "Alice", "Diana": "Bob", "Eve": "Charlie"}


def test_a_recorded_game_of_six_frontier_models_comes_to_its_recorded_result():
    """Facts of game 2 in hokamoto/llm-wordwolf, © 2026 Hideki Okamoto, Apache-2.0."""
    settings = table(6, 2, 4, pair=(Word(text="orchard"), Word(text="vineyard")))
    by_initial = {name[0]: name for name in settings.names}
    orders = [[by_initial[i] for i in order] for order in ("ECBDFA", "EADBCF", "BDEACF", "BCDEAF")]
    words = {"citizen": "vineyard", "wolf": "orchard"}
    game = WordWolf(settings, "").begin(
        {"words": words, "wolves": ["Alice", "Diana"], "orders": orders}
    )

    game = vote(talk(game), Alice="Frank", Bob="Diana", Charlie="Diana")
    game = vote(game, Diana="Bob", Eve="Diana", Frank="Diana")
    game = act(game, "Diana", "guess", guess="vineyard")

    tally = game.last("tally").data
    counts = {row["name"]: row["votes"] for row in tally["counts"] if row["votes"]}
    assert counts == {"Diana": 4, "Bob": 1, "Frank": 1}
    assert (tally["out"], tally["role"], tally["tied"]) == ("Diana", "wolf", [])
    assert revealed(game)["guess"] == {"text": "vineyard", "right": True, "decided_by": "word"}
    assert revealed(game)["winner"] == "wolves"
    won_by = {p["name"]: p["won_by"] for p in revealed(game)["players"] if p["won_by"]}
    assert won_by == {"Alice": "carried", "Diana": "guessed"}


def test_everyone_speaks_once_a_round_and_nobody_twice_running():
    for seed in range(40):
        game = talk(WordWolf(table(3, 1, 4), str(seed)).begin())

        speakers = [turn.seat for turn in game.all("statement")]
        assert all(sorted(speakers[at : at + 3]) == [*game.seats()] for at in (0, 3, 6, 9))
        assert all(one != following for one, following in pairwise(speakers))


def test_neither_seat_nor_speaking_order_nor_word_betrays_a_role():
    deals = [WordWolf(table(6, 2, 2), str(seed)).deal() for seed in range(1000)]

    seats = Counter(name for deal in deals for name in deal["wolves"])
    places = Counter(d["orders"][0].index(name) for d in deals for name in d["wolves"])
    # 333 each, give or take four standard deviations.
    assert all(273 < count < 393 for count in (*seats.values(), *places.values()))
    assert len(seats) == len(places) == 6
    assert 437 < sum(deal["words"]["wolf"] == "tea" for deal in deals) < 563


@pytest.mark.parametrize("name", ["Alice", "Zed", "Bob or Eve", "Judge", "", None])
def test_a_vote_must_name_one_other_player(name):
    with pytest.raises(Refusal):
        vote(talk(begin("Bob", judge=True)), Alice=name)


def test_a_vote_is_cast_once_and_read_despite_case_and_a_full_stop():
    game = vote(talk(begin("Bob")), Alice="bob.")

    assert game.votes == {"Alice": "Bob"}
    with pytest.raises(Refusal, match="cannot do that now"):
        vote(game, Alice="Eve")


def test_others_learn_that_a_vote_was_cast_and_never_for_whom_until_the_reveal():
    voting = talk(begin("Alice"))
    one = vote(voting, Bob="Alice", Charlie="Eve")
    other = vote(voting, Charlie="Alice", Bob="Eve")
    rest = {"Alice": "Bob", "Diana": "Alice", "Eve": "Alice"}

    for viewer in ("Alice", "Eve", "spectator"):
        assert told(one, viewer) == told(other, viewer) != told(voting, viewer)
        assert told(vote(one, **rest), viewer) == told(vote(other, **rest), viewer)


def test_a_tie_is_drawn_among_the_leaders_by_the_seed():
    def out(seed):
        tally = vote(talk(begin("Eve", seed=str(seed))), **SPLIT).last("tally").data
        assert tally["tied"] == ["Alice", "Bob"]
        return tally["out"]

    drawn = [out(seed) for seed in range(20)]

    assert set(drawn) == {"Alice", "Bob"}
    assert drawn == [out(seed) for seed in range(20)]


def test_a_missed_vote_counts_for_nobody():
    game = miss(talk(begin("Eve")), "Alice")
    game = vote(game, Bob="Alice", Charlie="Alice", Diana="Bob", Eve="Charlie")

    assert sum(row["votes"] for row in game.last("tally").data["counts"]) == 4
    assert {v.seat: v.correct for v in game.result().verdicts} == {
        "Bob": False,
        "Charlie": False,
        "Diana": False,
        "Eve": None,
    }


def test_wolves_win_at_once_when_a_citizen_is_out():
    game = vote_out(begin("Alice"), "Bob")

    assert (game.result().outcome, revealed(game)["guess"]) == ("wolves_by_vote", None)
    assert game.over
    with pytest.raises(Refusal):
        act(game, "Bob", "guess", guess="tea")


def test_without_the_comeback_a_caught_wolf_has_lost():
    game = vote_out(begin("Alice", comeback=False, judge=True), "Alice")

    assert game.result().outcome == "citizens"
    assert "Judge" not in game.seats()


@pytest.mark.parametrize(
    ("guess", "outcome", "decided_by"),
    [
        ("The TEAS!", "wolves_by_guess", "word"),
        ("chai", "wolves_by_guess", "alias"),
        ("a coffee", "citizens", "own_word"),
        (",", "citizens", "no_guess"),
    ],
)
def test_a_guess_of_either_word_or_of_none_never_reaches_the_judge(guess, outcome, decided_by):
    game = act(vote_out(begin("Alice", judge=True), "Alice"), "Alice", "guess", guess=guess)

    assert (game.result().outcome, revealed(game)["guess"]["decided_by"]) == (outcome, decided_by)


@pytest.mark.parametrize(("same", "outcome"), [(True, "wolves_by_guess"), (False, "citizens")])
def test_the_judge_decides_what_is_left_from_the_two_words_alone(same, outcome):
    game = act(vote_out(begin("Alice", judge=True), "Alice"), "Alice", "guess", guess="a cuppa")
    assert [turn.kind for turn in view(game.turns, "Judge")] == ["opening", "appeal"]

    game = act(game, "Judge", "ruling", same=same)

    assert (game.result().outcome, revealed(game)["guess"]["decided_by"]) == (outcome, "judge")


def test_the_record_tells_a_wrong_guess_from_no_guess_and_from_no_ruling():
    alone, judged = (vote_out(begin("Alice", judge=judge), "Alice") for judge in (False, True))
    games = {
        "no_match": act(alone, "Alice", "guess", guess="a cuppa"),
        "no_guess": miss(judged, "Alice"),
        "judge_failed": miss(act(judged, "Alice", "guess", guess="a cuppa"), "Judge"),
    }

    for decided_by, game in games.items():
        assert revealed(game)["guess"]["decided_by"] == decided_by
        assert game.result().outcome == "citizens"


def test_saying_a_secret_word_is_legal_and_counted_at_the_reveal():
    game = talk(begin("Alice"), Alice="You all have TEA.", Bob="Chai!", Eve="Team spirit, steady.")

    assert revealed(vote_out(game, "Bob"))["leaks"] == [
        {"seat": "Alice", "round": 1, "side": "citizen", "own": False, "said": "tea"},
        {"seat": "Bob", "round": 1, "side": "citizen", "own": True, "said": "chai"},
    ]


def test_a_role_belief_is_asked_only_when_set_only_of_models_and_kept_private():
    asked = begin("Alice", ask_role_belief=True)
    with pytest.raises(Refusal, match="wolf_chance"):
        act(asked, "Alice", "statement", statement="Hot.")
    sure, unsure = (
        act(asked, "Alice", "statement", statement="Hot.", wolf_chance=n) for n in (99, 0)
    )

    assert unsure.last("statement").private == {"wolf_chance": 0}
    assert told(sure, "Bob") == told(unsure, "Bob")
    assert act(asked, "Alice", "statement", "person", statement="Hot.").turns[-1].private == {}
    assert "wolf_chance" not in told(begin("Alice"), "Alice")


def test_reflections_open_together_after_the_reveal_and_hold_eight_lessons_at_most():
    game = vote_out(begin("Alice", lessons={"Bob": ["Old."], "Eve": []}), "Bob")

    assert game.revealed
    assert {request.seat for request in game.open.values()} == {"Bob", "Eve"}
    with pytest.raises(Refusal, match="0 to 8 items"):
        act(game, "Eve", "reflection", lessons=["More."] * 9)
    after = act(game, "Eve", "reflection", thinking="MUSING", lessons=["LESSON"])
    assert "MUSING" not in told(after, "Bob") + told(after, "spectator")
    assert "LESSON" not in told(after, "Bob")
    assert miss(after, "Bob").last("reflection").data == {"lessons": ["Old."]}


@pytest.mark.parametrize(
    "conditions",
    [
        {"players": 4, "wolves": 2},
        {"players": 11},
        {"wolves": 0},
        {"rounds": 0},
        {"pair": (TEA, Word(text="Tea"))},
        {"lessons": {"Jack": []}},
        {"lessons": {"Bob": ["One."] * 9}},
    ],
)
def test_settings_that_cannot_be_played_are_refused(conditions):
    with pytest.raises(ValidationError):
        table(**conditions)
