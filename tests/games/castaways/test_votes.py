from collections import Counter

import pytest
from pydantic import ValidationError

from games.rules.refusal import Refusal
from games.rules.turns import SPECTATOR, view
from games.testing.playing import random_play
from rogue_games.castaways.kit import KIT, ON_DEV, PLAYER, deal, island
from rogue_games.castaways.rules import Castaways
from rogue_games.castaways.settings import Settings
from tests.games.castaways.camp import Camp

TWO_AND_TWO = {"Ada": "Dev", "Bruno": "Dev", "Cleo": "Ada", "Dev": "Ada"}
ON_PLAYER = dict.fromkeys(ON_DEV, PLAYER)


def test_the_most_votes_leaves_and_only_totals_are_shown():
    camp = Camp()
    tally = camp.vote("Dev")

    assert tally.data["counts"] == [{"name": "Dev", "votes": 4}, {"name": "Ada", "votes": 1}]
    assert camp.game.out == ["Dev"]
    assert [t.seat for t in view(camp.game.turns, PLAYER) if t.kind == "vote"] == [PLAYER]


def test_totals_do_not_tell_whose_vote_is_whose():
    swapped = TWO_AND_TWO | {"Bruno": "Ada", "Cleo": "Dev"}
    one, other = Camp(deal(TWO_AND_TWO)), Camp(deal(swapped))
    one.vote("Cleo"), other.vote("Cleo")

    for viewer in (PLAYER, SPECTATOR, "Dev"):
        assert one.known_to(viewer) == other.known_to(viewer)


@pytest.mark.parametrize("target", [PLAYER, "Dev", "Ada or Bruno", "Zed"])
def test_the_player_can_vote_only_against_one_other_who_is_still_in(target):
    camp = Camp()
    camp.vote("dev.")

    with pytest.raises(Refusal, match="exactly one of: Ada, Bruno, Cleo"):
        camp.vote(target)


def test_the_player_has_only_so_many_talks_and_one_at_a_time():
    camp = Camp(talks=2)
    camp.talk("Ada")
    camp.ask("Bruno")
    with pytest.raises(Refusal):
        camp.vote("Dev")
    camp.say("Bruno")

    with pytest.raises(Refusal):
        camp.ask("Cleo")


def test_pairs_talk_while_the_player_does_and_the_count_waits_for_them():
    camp = Camp(pair_lines=2)
    pairs = camp.game.last("day").data["pairs"]
    assert {r.seat for r in camp.game.open.values()} == {PLAYER, pairs[0][0], pairs[1][0]}

    assert camp.vote("Dev") is None
    with pytest.raises(Refusal):
        camp.vote("Ada")
    for name in (*pairs[0], *pairs[1]):
        camp.say(name)

    assert camp.game.out == ["Dev"]


def test_a_tie_goes_to_a_revote_between_the_tied():
    camp = Camp(deal(TWO_AND_TWO))
    tie = camp.vote("Cleo")
    assert (tie.data["tied"], tie.data["out"]) == (["Ada", "Dev"], None)
    with pytest.raises(Refusal):
        camp.vote("Cleo")

    assert camp.vote("Ada").data["out"] == "Ada"


def test_a_second_tie_goes_to_a_seeded_draw():
    def drawn(seed):
        camp = Camp(deal(TWO_AND_TWO), seed=str(seed))
        camp.vote("Cleo")
        camp.fail(PLAYER)
        return camp.game.out[0]

    draws = [drawn(seed) for seed in range(12)]

    assert set(draws) == {"Ada", "Dev"}
    assert draws == [drawn(seed) for seed in range(12)]


def test_the_engine_votes_only_for_others_who_are_still_in():
    for seed in range(10):
        *_, end = random_play(KIT, Castaways(island(6, talks=1), str(seed)).begin(), seed)
        still_in = {day.data["day"]: day.data["in"] for day in end.all("day")}
        for vote in end.all("vote"):
            if vote.seat != PLAYER:
                assert vote.data["target"] in set(still_in[vote.data["day"]]) - {vote.seat}
        assert len(end.still_in) == 3


def plead(camp):
    for name in camp.game.still_in:
        camp.act(name, "plea", text=f"{name} pleads.")


def test_a_player_who_is_voted_out_watches_the_rest_and_sits_on_the_jury():
    camp = Camp(deal(ON_PLAYER))
    camp.vote("Dev")
    plead(camp)
    _, juror = camp.game.out
    favourite = camp.game.still_in[1]

    camp.act(PLAYER, "jury_vote", target=favourite)
    camp.act(juror, "weighing", best_plea=favourite)

    assert camp.known_to(PLAYER).count("pleads.") == 3
    assert camp.game.last("reveal").data["winner"] == favourite
    assert camp.game.result().outcome == "voted_out"
    assert camp.game.over


def to_the_jury(dealt):
    camp = Camp(dealt)
    camp.talk("Ada", text="Your vote?", named_vote="Cleo")
    camp.vote("Dev")
    camp.vote("Cleo")
    plead(camp)
    return camp


def second_night_on_cleo():
    dealt = deal(ON_DEV, depth=-9)
    for name in ("Ada", "Bruno"):
        dealt["trust"][name]["Cleo"] = -5
    dealt["trust"]["Cleo"]["Ada"] = -5
    return dealt


def test_a_plea_cannot_outweigh_a_deep_grudge():
    camp = to_the_jury(second_night_on_cleo())

    camp.act("Dev", "weighing", best_plea="Ada")
    camp.act("Cleo", "weighing", best_plea="Ada")

    assert "Ada" not in [vote.data["target"] for vote in camp.game.all("jury_vote")]


def test_a_split_jury_picks_whoever_was_voted_against_least():
    dealt = second_night_on_cleo()
    dealt["trust"]["Cleo"] |= {"Ada": -5, "Bruno": 0.1}
    dealt["trust"]["Dev"] |= {"Ada": 0.1, "Bruno": -9}
    camp = to_the_jury(dealt)

    camp.act("Dev", "weighing", best_plea=PLAYER)
    camp.act("Cleo", "weighing", best_plea="Bruno")

    jury = camp.game.last("jury").data
    assert (jury["winner"], jury["decided_by"]) == (PLAYER, "record")
    assert camp.game.result().outcome == "won"


def test_the_reveal_sets_what_the_player_was_told_beside_the_vote():
    camp = to_the_jury(second_night_on_cleo())
    camp.fail("Dev"), camp.fail("Cleo")

    first_night = camp.game.last("reveal").data["days"][0]["castaways"]

    assert first_night[1] == {
        "seat": "Ada",
        "stance": "open",
        "votes": ["Dev"],
        "told": [
            {
                "text": "Hm.",
                "named_vote": "Cleo",
                "spoke_of": [],
                "truth": "Dev",
                "outcome": "unclear",
            }
        ],
    }


def test_where_a_castaway_sits_says_nothing_of_whom_the_camp_is_after():
    settings = island(6)
    games = (Castaways(settings, str(seed)).begin() for seed in range(600))
    targets = Counter(game.last("brief", seat="Ada").data["vote"] for game in games)

    assert len(targets) == 5
    assert all(85 < count < 165 for count in targets.values())


@pytest.mark.parametrize("name", ["ada", "spectator", "Mr T.", ""])
def test_a_name_that_a_vote_could_not_tell_apart_is_refused(name):
    cast = [*island().model_dump()["castaways"], {"name": name, "character": ""}]

    with pytest.raises(ValidationError, match="name"):
        Settings(castaways=cast)
