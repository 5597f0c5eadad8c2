"""What a seat is told of how its game ended."""

import pytest
from django.utils import translation

from games.models import Session
from games.results import result_in
from games.rules.turns import ALL_SEEING, SPECTATOR, view
from games.setups import setups, title_of
from games.testing.kit import kits
from games.testing.playing import random_play
from games.visitors import VISITOR
from rogue_games.castaways.kit import PLAYER, deal
from tests.games.castaways.camp import Camp
from tests.games.castaways.test_votes import ON_PLAYER, plead, second_night_on_cleo, to_the_jury
from tests.games.pass_as_human import table as chat
from tests.games.word_wolf import table as wolf
from tests.support.stored_games import store

# Nobody wins or loses the narrator's dialogue.
PLAYED = [kit for kit in kits() if kit.rules.name in setups()]


def told(game, viewer):
    result = result_in(Session(game=game.name), view(game.turns, viewer), viewer)
    return result and (result["won"], result["headline"], result["why"])


@pytest.mark.parametrize("kit", PLAYED, ids=lambda kit: kit.rules.name)
@pytest.mark.parametrize("language", ["en", "it"])
def test_everyone_has_a_result_at_the_reveal_and_a_result_never_changes(kit, language):
    settings = next(iter(kit.variants.values()))
    for seed in range(3):
        moments = list(random_play(kit, kit.rules(settings, str(seed)).begin(), seed))
        for viewer in (*moments[0].everyone, ALL_SEEING):
            with translation.override(language):
                results = [told(moment, viewer) for moment in moments]

            assert results[0] is None
            assert results[-1]
            assert set(results) <= {None, results[-1]}


def test_a_citizen_who_caught_a_wolf_still_loses_to_its_guess():
    game = wolf.act(wolf.vote_out(wolf.begin("Alice"), "Alice"), "Alice", "guess", guess="tea")

    why = (
        "Alice was voted out, with 4 of the 5 votes. "
        "Alice was a wolf, but guessed the citizens’ word."
    )
    assert told(game, "Bob") == (False, "You were a citizen, and you lost", why)
    assert told(game, "Alice") == (True, "You were a wolf, and you won", why)
    assert told(game, SPECTATOR) == (None, "Wolves win", why)


def test_a_wolf_has_as_long_to_guess_after_the_count_as_it_had_to_vote():
    voting = wolf.talk(wolf.begin("Alice"))
    guessing = wolf.vote_out(voting, "Alice")

    longest_count = 7 + 0.85 * 10
    assert guessing.open["guess/Alice"].seconds >= voting.open["vote/Alice"].seconds + longest_count


def test_a_wolf_that_the_lot_picked_was_not_found_out():
    def five_way_tie(seed):
        game = wolf.talk(wolf.begin("Alice", seed=str(seed), comeback=False))
        names = game.settings.names
        return wolf.vote(game, **dict(zip(names, (*names[1:], names[0]), strict=True)))

    game = next(game for game in map(five_way_tie, range(50)) if game.out == "Alice")

    why = "The vote was tied, and the lot decided against Alice. Alice was a wolf."
    assert told(game, "Bob") == (True, "You were a citizen, and you won", why)


def test_a_castaway_who_is_voted_out_has_a_result_before_the_others():
    camp = Camp(deal(ON_PLAYER))
    camp.vote("Dev")

    why = "You were voted out, with 4 of the 5 votes."
    assert told(camp.game, PLAYER) == (False, "Out on night 1", why)
    assert told(camp.game, SPECTATOR) is None
    plead(camp)
    assert told(camp.game, camp.game.still_in[0]) is None


def test_each_castaway_has_their_own_result():
    camp = to_the_jury(second_night_on_cleo())
    for juror in ("Dev", "Cleo"):
        camp.act(juror, "weighing", best_plea=PLAYER)

    assert {seat: told(camp.game, seat)[:2] for seat in (PLAYER, "Ada", "Cleo", SPECTATOR)} == {
        PLAYER: (True, "You won"),
        "Ada": (False, "Lost in the final three"),
        "Cleo": (False, "Out on night 2"),
        SPECTATOR: (None, "Pat wins"),
    }


def test_a_seat_that_nobody_judged_neither_passed_nor_failed():
    game = chat.to_the_ballot(chat.begin(players=3))
    game = chat.act(game, "1", "ballot", **chat.calls("2", "human") | chat.calls("3", "ai"))
    while not game.over:
        game = chat.lapse(game, next(iter(game.open.values())).seat)

    assert [told(game, seat)[:2] for seat in "123"] == [
        (None, "Nobody made a call on you"),
        (True, "You passed as human"),
        (False, "They all took you for an AI"),
    ]


def test_my_games_and_the_share_card_tell_the_same_result(client, db):
    game = wolf.act(wolf.vote_out(wolf.begin("Alice"), "Alice"), "Alice", "guess", guess="tea")
    (session,) = store([game], people=["Bob"])
    session.seats.filter(name="Bob").update(visitor="bob")
    cookie = client.session
    cookie[VISITOR] = "bob"
    cookie.save()
    _, headline, why = told(game, "Bob")

    mine, shared = client.get("/games/").text, client.get(f"/replay/{session.share_token}/").text

    assert f'"tag bad">{headline}<' in mine
    assert why in mine
    assert '"og:title" content="Word Wolf: Wolves win"' in shared
    assert f'"og:description" content="{why}"' in shared
    assert "hai perso" in client.get("/games/", headers={"accept-language": "it"}).text


def test_the_narrators_dialogue_has_a_translated_title():
    with translation.override("it"):
        assert title_of("narrator") == translation.gettext("The writer’s room")
        assert "writer" not in title_of("narrator")
