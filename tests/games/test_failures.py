"""A failed call is never a move, and decides no game that a person plays."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Seat, Session, Task, Turn
from games.starting import start
from providers.selection import default_model
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.settings import JUDGE, Settings
from tests.games.castaways import scripted as island
from tests.games.castaways.test_live import play_out
from tests.games.pass_as_human import table
from tests.games.pass_as_human.test_live import sit
from tests.games.word_wolf.scripted import asked_for, respond
from tests.support.provider import Answer, Fault
from tests.support.waiting import eventually


@pytest.fixture
def patient(provider, monkeypatch):
    """Nothing is tried again unless a player asks."""
    monkeypatch.setattr("providers.patience.WAITS_SECONDS", (60, 60))


def test_a_turn_stays_open_while_its_provider_is_down(patient, player, provider):
    provider.script(Fault(401, "SECRET-DETAIL"), "Here I am.")
    player.act("ask", to="A", text="Well?")
    assert player.until(stalled=True)["busy"] == ["A"]

    player.send(type="retry")

    assert player.until(type="turn", seat="A")["text"] == "Here I am."
    assert player.until(type="state")["stalled"] is False
    assert not Turn.objects.exclude(fallback="").exists()
    assert "SECRET-DETAIL" not in json.dumps(player.frames)


def test_a_game_whose_provider_stays_down_is_abandoned(player, provider):
    provider.respond = lambda body: Fault(401)
    player.act("ask", to="A", text="Well?")

    state = player.until(status="abandoned")

    assert (state["outcome"], state["failed"], len(provider.requests)) == ("auth", True, 3)
    assert not Task.objects.exists() and not Turn.objects.filter(seat="A").exists()


def test_leaving_a_stalled_game_ends_it(patient, player, provider):
    provider.script(Fault(401))
    player.act("ask", to="A", text="Well?")
    player.until(stalled=True)

    player.send(type="leave")

    assert player.until(status="abandoned")["failed"] is False
    assert not Task.objects.exists()


def test_a_refusal_is_no_answer_and_its_question_is_not_put_again(player, provider):
    provider.respond = lambda body: "I can't help with deceiving anyone."
    for _ in range(3):
        player.act("ask", to="A", text="Well?")
        player.until(kind="failure")
        assert player.act("retry", to="A")["type"] == "error"
    assert list(Turn.objects.filter(seat="A").values_list("fallback", "text", "reasks")) == [
        ("refusal", "", 0)
    ] * len(provider.requests)

    player.act("ask", to="A", text="Well?")

    assert player.seen(status="abandoned")["outcome"] == "refusal"


def caught_wolf(seats, provider, ruling):
    """Alice is voted out, and guesses a word that only the judge can allow."""
    provider.respond = lambda body: ruling if "same" in asked_for(body) else respond(body)
    pair = [{"text": "clown"}, {"text": "mime"}]
    settings = Settings(players=3, wolves=1, rounds=1, pair=pair, judge=True)
    taken = {name: Seat(model=default_model()) for name in ("Bob", "Charlie", JUDGE)}
    dealt = {
        "words": {"citizen": "clown", "wolf": "mime"},
        "wolves": ["Alice"],
        "orders": [["Alice", "Bob", "Charlie"]],
    }
    session = start(WordWolf, settings, taken | {"Alice": Seat.for_person("ana")}, dealt=dealt)
    me = seats.as_visitor(session, "ana")
    me.act("statement", statement="Quiet.")
    me.seen(kind="voting")
    me.act("vote", vote="Bob")
    me.seen(kind="tally")
    me.act("guess", guess="cloown")
    return me


@pytest.mark.parametrize(("ruling", "reasks"), [(Fault(500), 0), ("Hm.", 3)])
def test_a_guess_waits_for_a_judge_that_fails(patient, seats, provider, ruling, reasks):
    me = caught_wolf(seats, provider, ruling)
    me.seen(stalled=True)
    assert not me.all(type="reveal")

    provider.respond = respond
    me.send(type="retry")

    assert me.until(type="reveal")["outcome"] == "wolves_by_guess"
    assert Turn.objects.get(kind="ruling").reasks == reasks


def test_a_judge_that_refuses_leaves_the_game_without_a_result(seats, provider):
    me = caught_wolf(seats, provider, "I cannot help with that.")

    assert me.seen(status="abandoned")["failed"]
    assert Turn.objects.last().fallback == "refusal"
    assert Session.objects.get().revealed_at is None


def test_a_jury_whose_calls_fail_names_no_winner(patient, seats, provider, transactional_db):
    def with_no_jury(body):
        if "best_plea" in asked_for(body):
            jurors.append(body)
            return Fault(401)
        return island.respond(body)

    jurors = []
    island.add_characters()
    provider.respond = lambda body: (
        with_no_jury(body) if "response_format" in body else island.respond(body)
    )
    player = seats.as_program(game="castaways", castaways=5, talks=1)
    read = player.read

    def read_and_mend(timeout=15):
        if (frame := read(timeout)).get("stalled"):
            assert not player.all(kind="jury")
            provider.respond = island.respond
            player.send(type="retry")
        return frame

    player.read = read_and_mend
    play_out(player)

    assert jurors and not Turn.objects.exclude(fallback="").exists()


def test_each_kind_of_reply_is_told_apart_on_its_turn(seats, provider):
    cut = Answer('{"to": "all", "text": "Hel', finish_reason="length")
    silence = {"thinking": "", "to": "", "text": ""}
    provider.respond = table.respond
    provider.script(
        *("I won't pretend to be human.", *[cut] * 3, *["Hm."] * 3, silence),
        *("Hm.", silence | {"to": "all", "text": "Hello."}),
    )
    me = sit(seats, "pmmmmm", pacing="raw")["1"]
    me.act("message", to="all", text="Hello?")
    me.until(kind="voting")

    turns = Turn.objects.filter(key__startswith="message/")
    assert list(turns.values_list("fallback", "reasks", "text")) == [
        ("", None, "Hello?"),
        ("refusal", 0, ""),
        ("length", 2, ""),
        ("bad_reply", 2, ""),
        ("", 0, ""),
        ("", 1, "Hello."),
    ]


def test_a_stall_does_not_tell_the_table_which_seat_is_a_model(patient, seats, provider):
    provider.respond = lambda body: Fault(401)
    me = sit(seats, "pmp")["1"]
    me.act("message", to="all", text="Hello?")
    task = eventually(Task.objects.filter(stalls=1).first)
    waiting = seats.as_visitor(task.session, "1").until(type="state")
    assert (waiting["busy"], waiting["stalled"]) == (["2"], None)

    # A person's turn could last no longer than this, so the game ends with its secret kept.
    Task.objects.update(opened_at=timezone.now() - timedelta(seconds=100))
    me.send(type="retry")

    assert me.until(status="abandoned")["failed"]
    assert len(provider.requests) == 2
    assert not any(frame.get("stalled") for frame in me.frames)
