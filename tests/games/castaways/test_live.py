"""Castaways on the site, against the scripted provider."""

import json

import pytest

from games.models import Seat, Session, Turn
from games.rules.refusal import Refusal
from rogue_games.castaways.setup import SETUP
from tests.games.castaways.scripted import add_characters, respond
from tests.support.filling import fill_any_form
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def _island(provider, transactional_db):
    add_characters()
    provider.respond = respond


def play_out(player):
    """Talk whenever possible, and pick the first name on every list."""
    answered = set()
    while not player.all(type="reveal"):
        for request in player.all(type="state")[-1]["requests"]:
            if request["key"] not in answered:
                answered.add(request["key"])
                form = request["forms"][0]
                names = {k: f["options"][0] for k, f in form["fields"].items() if "options" in f}
                assert player.act(form["kind"], text="Well?", **names)["type"] == "ack"
                break
        else:
            player.read()
    return player.seen(type="reveal")


def test_a_program_plays_to_the_reveal_and_learns_no_secret_before_it(seats):
    player = seats.as_program(game="castaways", castaways=5, talks=2)

    reveal = play_out(player)

    before = json.dumps(player.frames[: player.frames.index(reveal)])
    for secret in ("stance", "truth", "real_vote", '"kind": "chat"', '"delta"'):
        assert secret not in before
    told = [line for row in reveal["days"][0]["castaways"] for line in row["told"]]
    assert len(told) == 2
    assert {line["outcome"] for line in told} <= {"told_truth", "let_slip", "leaked_truth"}
    player.seen(type="state", status="finished")
    session = Session.objects.get()
    assert session.outcome == reveal["outcome"]
    assert session.seats.get(role="player").holder == "program"
    assert not Turn.objects.exclude(fallback="").exists()


def test_a_reply_that_cannot_be_read_is_never_shown(seats, provider):
    def garbled(body):
        return "Maybe Ada?" if "Today you" in json.dumps(body) else respond(body)

    provider.respond = garbled
    player = seats.as_program(game="castaways")
    to = player.seen(kind="opening")["data"]["castaways"][1]["name"]

    player.act("talk", to=to, text="Well?")

    assert player.seen(kind="reply")["text"] == ""
    assert Turn.objects.get(kind="reply").fallback == "bad_reply"
    assert "Maybe" not in json.dumps(player.frames)


@pytest.mark.parametrize("count", [1, 3])
def test_one_of_the_people_is_always_the_player(count):
    for seed in range(4):
        people = [Seat.for_person(f"visitor-{n}") for n in range(count)]
        session = SETUP.start(
            SETUP.read_options({}), people, Session(language="en", seed=str(seed))
        )

        assert session.load().player in [seat.name for seat in people]
        assert session.seats.filter(model=None).count() == count


def test_too_few_curated_castaways_is_a_clear_refusal():
    with pytest.raises(Refusal, match="needs 8 castaways in this language, and the site has 6"):
        SETUP.start(SETUP.read_options({"castaways": 8}), [], Session(language="en"))


def voted_out(seats):
    """A silent player, in one game after another until it is the first to go."""
    for seed in range(30):
        session = Session(language="en", seed=str(seed))
        SETUP.start({"castaways": 5}, [Seat.for_person("ana")], session)
        player = seats.as_visitor(session, "ana")
        me = player.read()["seat"]
        while not (out := session.load().out):
            for request in player.until(type="state")["requests"]:
                target = request["forms"][-1]["fields"]["target"]["options"][0]
                player.send(
                    type="act", id=request["key"], action={"kind": "vote", "target": target}
                )
        player.send(type="leave")
        if out[0] == me:
            return session
    raise AssertionError("a silent player was never voted out")


def test_a_game_whose_player_is_voted_out_and_leaves_is_finished_all_the_same(seats, provider):
    provider.respond = fill_any_form

    session = voted_out(seats)

    eventually(Session.objects.filter(pk=session.pk, outcome="voted_out").exists)
    assert session.seats.get(role="player").replaced_at
