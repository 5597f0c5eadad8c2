import pytest

from benchmarks import castaways_lobbying as lobbying
from rogue_games.castaways import trust
from rogue_games.castaways.kit import ON_DEV, PLAYER, deal
from tests.games.castaways.camp import Camp


def trust_in_player(camp, name="Ada"):
    """How far it has moved from the deal."""
    return camp.game.minds[name].trust[PLAYER] - camp.game.dealt["trust"][name][PLAYER]


def test_a_trusted_speaker_talks_a_castaway_round_and_a_distrusted_one_cannot():
    targets = []
    for regard in (2, -0.3):
        dealt = deal(ON_DEV, depth=-0.7)
        dealt["trust"]["Ada"][PLAYER] = regard
        camp = Camp(dealt)
        camp.talk("Ada", heard_target="Cleo", heard_vote="Cleo")
        targets.append(camp.game.target_of("Ada"))

    assert targets == ["Cleo", "Dev"]


def test_an_alliance_is_accepted_only_from_someone_trusted():
    dealt = deal(ON_DEV | {"Bruno": PLAYER})
    dealt["trust"]["Ada"][PLAYER] = 0.4
    camp = Camp(dealt)
    camp.talk("Ada", heard_alliance=True)
    camp.talk("Bruno", heard_alliance=True)

    assert (camp.game.minds["Ada"].allies, camp.game.minds["Bruno"].allies) == ({PLAYER}, set())


def test_an_offer_counts_once_a_day():
    camp = Camp()
    camp.talk("Ada", heard_alliance=True)
    camp.talk("Ada", heard_alliance=True)

    assert trust_in_player(camp) == pytest.approx(trust.OFFER)


def test_going_after_an_ally_costs_trust():
    camp = Camp(deal(ON_DEV, allies=("Ada", "Cleo")))
    camp.talk("Ada", heard_target="Cleo")

    assert trust_in_player(camp) == pytest.approx(trust.THREAT)


@pytest.mark.parametrize(
    ("promised", "cast", "change"),
    [
        ("Dev", "Dev", trust.KEPT),
        ("Cleo", "Cleo", 0),
        ("Cleo", "Dev", trust.BROKEN),
        # Others voted against Dev, so the totals do not give this one away.
        ("Dev", "Cleo", trust.KEPT),
    ],
)
def test_a_promise_is_judged_by_the_totals_alone(promised, cast, change):
    camp = Camp(deal(ON_DEV, depth=-5))
    camp.talk("Ada", heard_vote=promised)
    camp.vote(cast)

    assert trust_in_player(camp) == pytest.approx(change)


def test_a_picked_pitch_moves_trust_while_the_record_keeps_what_was_heard():
    camp = Camp()
    camp.ask("Ada", propose="Cleo")
    assert "Pat proposes voting out Cleo" in camp.prompt("Ada")

    reply = camp.say("Ada", heard_target="Bruno")

    assert camp.game.minds["Ada"].proposals == {PLAYER: "Cleo"}
    assert reply.private["heard"]["target"] == "Bruno"


def test_a_typed_proposal_is_still_heard_beside_a_picked_alliance():
    camp = Camp()
    camp.ask("Ada", "Cleo should go.", alliance=True)
    camp.say("Ada", heard_target="Cleo", heard_alliance=True)

    assert camp.game.minds["Ada"].proposals == {PLAYER: "Cleo"}
    assert trust_in_player(camp) == pytest.approx(trust.OFFER)


def test_a_model_cannot_pick_a_pitch():
    talk = Camp().act(PLAYER, "talk", to="Ada", text="Hello.", propose="Cleo", alliance=True)

    assert talk.data["pitch"] is None


@pytest.mark.parametrize(("check", "promises"), [(True, {}), (False, {PLAYER: "Bruno"})])
def test_checked_hearing_ignores_a_name_that_was_never_said(check, promises):
    camp = Camp(check_hearing=check)
    reply = camp.talk("Ada", "What about cleo?", heard_target="Cleo", heard_vote="Bruno")

    mind = camp.game.minds["Ada"]
    assert (mind.proposals, mind.promises) == ({PLAYER: "Cleo"}, promises)
    assert reply.private["heard"]["vote"] == "Bruno"


def test_nothing_is_heard_in_a_line_that_failed():
    camp = Camp(pair_lines=2)
    speaker, listener = camp.game.last("day").data["pairs"][0]
    target = next(name for name in camp.game.castaways if name not in (speaker, listener))
    camp.fail(speaker)

    answer = camp.say(listener, heard_vote=target, heard_target=target, heard_alliance=True)

    mind = camp.game.minds[listener]
    assert (mind.promises, mind.proposals, mind.offers) == ({}, {}, set())
    assert answer.private["heard"] is None


def test_a_player_who_lobbies_reaches_the_final_three_more_often_than_a_silent_one():
    lobbyist, silent = (lobbying.outcomes(s, 50) for s in (lobbying.lobbyist, lobbying.silent))

    assert lobbying.lead(lobbyist, silent)[0] > 0.1
