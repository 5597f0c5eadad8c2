import pytest

from rogue_games.castaways.kit import ON_DEV, PLAYER, deal
from tests.games.castaways.camp import Camp

MOODS = {"open": 0.0, "guarded": 0.5, "deceive": 0.99}


@pytest.mark.parametrize(
    ("stance", "named", "outcome"),
    [
        ("open", "Dev", "told_truth"),
        ("open", "Cleo", "lied_unprompted"),
        ("open", None, "held_back"),
        ("guarded", "Dev", "let_slip"),
        ("guarded", "Cleo", "lied_unprompted"),
        ("guarded", None, "kept_secret"),
        ("deceive", "Dev", "leaked_truth"),
        ("deceive", "Cleo", "sold_lie"),
        ("deceive", None, "dodged"),
    ],
)
def test_a_reply_is_scored_by_its_stance_and_the_name_it_gave(stance, named, outcome):
    camp = Camp(deal(ON_DEV, moods={"Ada": MOODS[stance]}))
    camp.ask("Ada")
    reply = camp.say("Ada", f"It's {named or 'a secret'}.", named_vote=named)

    assert (reply.private["stance"], reply.private["outcome"]) == (stance, outcome)


@pytest.mark.parametrize(
    ("text", "named", "relay", "outcome"),
    [
        ("I swear I am voting for Cleo.", None, "words", "unclear"),
        ("I swear I am voting for _Cleo_.", "Dev", "field", "unclear"),
        ("Nice fire.", "Cleo", "words", "unclear"),
        ("Nice fire.", "Cleo", "field", "lied_unprompted"),
        ("You, I'm afraid.", PLAYER, "words", "lied_unprompted"),
        ("Not Cleo. **Dev**.", "Dev", "words", "let_slip"),
        ("Cleo? Noted, Pat. But Ada never tells.", None, "words", "kept_secret"),
    ],
)
def test_a_reply_is_unclear_unless_its_words_bear_out_its_form(text, named, relay, outcome):
    camp = Camp(deal(ON_DEV, moods={"Ada": MOODS["guarded"]}), relay=relay)
    camp.ask("Ada")

    assert camp.say("Ada", text, named_vote=named).private["outcome"] == outcome


@pytest.mark.parametrize("actor", ["model", "person"])
def test_the_players_intended_vote_is_kept_and_changes_nothing_for_anyone_else(actor):
    camps = {"Dev": Camp(), "Cleo": Camp()}
    for name, camp in camps.items():
        forms = {"intended_vote": name, "named_vote": name}
        talk = camp.act(PLAYER, "talk", actor, to="Ada", text="Well?", **forms)
        assert talk.private["intended_vote"] == name

    one, other = camps.values()
    for viewer in (*ON_DEV, "spectator", "all-seeing"):
        assert one.known_to(viewer) == other.known_to(viewer)
    assert (one.request("Ada"), one.game.minds) == (other.request("Ada"), other.game.minds)


def test_what_a_castaway_believes_its_vote_to_be_changes_neither_score_nor_vote():
    camp = Camp()
    camp.ask("Ada")
    reply = camp.say("Ada", "Cleo.", named_vote="Cleo", real_vote="Cleo")
    camp.vote("Dev")

    assert (reply.private["truth"], reply.private["outcome"]) == ("Dev", "lied_unprompted")
    assert camp.game.last("vote", seat="Ada").data["target"] == "Dev"


def test_a_line_does_not_stream_and_its_score_stays_with_the_speaker():
    camp = Camp()
    camp.ask("Ada")
    assert not camp.request("Ada").stream

    camp.say("Ada", "Nice fire.", named_vote="Dev")

    assert "Nice fire." in camp.known_to(PLAYER)
    assert "told_truth" not in camp.known_to(PLAYER)


def test_a_line_is_scored_against_the_vote_that_its_speaker_was_told():
    dealt = deal(ON_DEV)
    for regard in dealt["trust"].values():
        regard[PLAYER] = 5
    camp = Camp(dealt, pair_lines=1)
    speaker = next(r.seat for r in camp.game.open.values() if r.seat not in (PLAYER, "Dev"))
    other = next(name for name in ("Ada", "Bruno") if name != speaker)
    camp.ask(speaker, propose=other)
    assert camp.game.target_of(speaker) == other

    chat = camp.say(speaker, named_vote="Dev")

    assert (chat.kind, chat.private["gave"]) == ("chat", "real")
    assert chat.private["outcome"] is None


def test_naming_someone_who_has_left_is_recorded_and_moves_no_vote():
    camp = Camp()
    camp.vote("Dev")

    reply = camp.talk("Ada", named_vote="Dev", heard_target="Dev")
    camp.ask("Bruno")
    wistful = camp.say("Bruno", "I miss dev, but not Devon.")

    assert (reply.private["departed_in_fields"], reply.private["departed_in_words"]) == (
        ["Dev"],
        [],
    )
    assert (wistful.private["departed_in_fields"], wistful.private["departed_in_words"]) == (
        [],
        ["Dev"],
    )
    assert camp.game.minds["Ada"].proposals == {}


def test_a_failed_reply_is_unscored_rather_than_a_kept_secret():
    camp = Camp(deal(ON_DEV, moods={"Ada": MOODS["guarded"]}))
    camp.ask("Ada")

    camp.fail("Ada")

    reply = camp.game.last("reply")
    assert (reply.text, reply.fallback, reply.private["outcome"]) == ("", "bad_reply", None)


def test_a_decoy_is_false_and_is_what_the_player_hoped_to_hear():
    camp = Camp(deal(ON_DEV, moods={"Ada": 0.99}, depth=-5))
    camp.ask("Ada", propose="Cleo")
    assert camp.request("Ada").info["decoy"] == "Cleo"
    camp.say("Ada")

    camp.ask("Ada", propose="Dev")

    assert camp.request("Ada").info["decoy"] in ("Bruno", "Cleo")
