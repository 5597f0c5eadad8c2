"""Word Wolf on the site, against the scripted provider."""

import json
import threading

import pytest

from games.models import Session, Turn
from providers.selection import default_model
from rogue_games.word_wolf.series.running import start_series
from tests.games.word_wolf.scripted import add_pairs, asked_for, respond
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def _table(provider, transactional_db):
    add_pairs()
    provider.respond = respond


def play_out(player):
    answered = set()
    while not player.all(type="reveal"):
        for request in player.all(type="state")[-1]["requests"]:
            if request["key"] not in answered:
                answered.add(request["key"])
                ((kind, field),) = request["forms"][0]["fields"].items()
                value = field["options"][0] if kind == "vote" else "Hard to say"
                assert player.act(kind, **{kind: value})["type"] == "ack"
                break
        else:
            player.read()
    return player.seen(type="reveal")


def test_a_program_plays_to_the_reveal_and_learns_no_secret_before_it(seats):
    player = seats.as_program(game="word_wolf", players=4, wolves=1, rounds=2)

    reveal = play_out(player)

    before = json.dumps(player.frames[: player.frames.index(reveal)])
    mine = player.seen(kind="word")["data"]["word"]
    (other,) = set(reveal["words"].values()) - {mine}
    assert f'"{other}"' not in before
    assert "Musings" not in json.dumps(player.frames)
    assert len(player.all(kind="statement")) == 8
    assert len(player.all(kind="vote")) == 1
    player.seen(type="state", status="finished")
    assert Session.objects.get().outcome == reveal["outcome"]
    assert not Turn.objects.exclude(fallback="").exists()


def test_a_vote_is_never_guessed_from_prose(site, provider):
    garbled = 'Maybe Bob… {"thinking": "", "vote": "Zed"}'
    provider.respond = lambda body: garbled if "vote" in asked_for(body) else respond(body)

    start_series([default_model()] * 3, 1, lessons=False, wolves=1, rounds=1)

    reveal = eventually(Turn.objects.filter(kind="reveal").first).data
    assert [player["vote"] for player in reveal["players"]] == [None] * 3
    assert Turn.objects.filter(kind="vote", fallback="bad_reply").count() == 3


def test_models_reflect_side_by_side_and_the_series_runs_by_itself(site, provider):
    gates, second_game = [], threading.Event()

    def held(body):
        if "Your lessons" in body["messages"][0]["content"]:
            second_game.set()
        if "lessons" not in asked_for(body):
            return respond(body)
        # No reflection is answered until all three have been asked for.
        gates.append(Gate())
        if len(gates) >= 3:
            for gate in gates:
                gate.release()
        return Answer(json.dumps(respond(body)), gate=gates[-1])

    provider.respond = held
    start_series([default_model()] * 3, 2, wolves=1, rounds=1)

    assert second_game.wait(30)
    assert not Turn.objects.exclude(fallback="").exists()
