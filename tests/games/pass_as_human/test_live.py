"""Pass as Human over real sockets: what the wire gives away."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from games import leases
from games.live import clock
from games.models import Origin, Seat, Session, Task, Turn, Verdict
from games.starting import start
from providers.models import ModelCall
from providers.selection import default_model
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Settings
from rogue_games.pass_as_human.setup import SETUP
from tests.games.pass_as_human.table import calls, in_order, respond
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually


@pytest.fixture(autouse=True)
def pace(provider, monkeypatch):
    def reading(seconds):
        monkeypatch.setattr("games.rules.pacing.READING_SECONDS", (seconds, seconds))

    provider.respond = respond
    monkeypatch.setattr(clock, "TICK_SECONDS", 0.05)
    return reading


def sit(seats, holders, **conditions):
    """`holders` has a letter a seat: p for a person, m for a model. Gives the sockets."""
    settings = Settings(players=len(holders), **{"rounds": 1, **conditions})
    taken = {
        name: Seat.for_person(name) if holder == "p" else Seat(model=default_model())
        for name, holder in zip(settings.numbers, holders, strict=True)
    }
    session = Session(seed="seed", timed=True, public=True)
    start(PassAsHuman, settings, taken, session=session, dealt=in_order(settings))
    people = {name: seats.as_visitor(session, name) for name in taken if taken[name].visitor}
    people["spectator"] = seats.open(f"/ws/games/{session.id}/watch/")
    for client in people.values():
        client.until(type="state")
    return people


def held_until(seat):
    held = Task.objects.filter(seat__name=seat, held__isnull=False)
    return leases.held(eventually(held.first))[1]


def test_a_masked_message_is_held_until_it_is_due_and_is_never_streamed(seats, pace):
    pace(2)
    me = sit(seats, "pmp")["1"]
    me.send(type="voice", on=True)

    me.act("message", to="all", text="Anyone here?")
    due = held_until("2")

    assert me.until(kind="message", seat="2")["text"] == "long day lol"
    assert Turn.objects.get(kind="message", seat="2").created_at >= due
    assert (due - Turn.objects.get(kind="message", seat="1").created_at).total_seconds() >= 2
    assert not (me.all(type="delta") or me.all(type="say") or me.clips)


def test_a_held_message_outlives_a_restart_and_is_paid_for_once(seats, site, provider, pace):
    pace(2)
    me = sit(seats, "pmp")["1"]
    me.act("message", to="all", text="Anyone here?")
    due = held_until("2")

    site.run(clock.stop())
    assert not Turn.objects.filter(kind="message", seat="2").exists()

    async def resume():
        clock.ensure_running()

    site.run(resume())

    assert me.until(kind="message", seat="2")["text"] == "long day lol"
    turn = Turn.objects.get(kind="message", seat="2")
    assert turn.created_at >= due
    assert (len(provider.requests), turn.call) == (1, ModelCall.objects.get())


def make_due(seat):
    task = eventually(Task.objects.filter(seat__name=seat, held__isnull=False).first)
    now = timezone.now()
    Task.objects.filter(pk=task.pk).update(held=task.held | {"until": now.isoformat()}, due_at=now)


def test_a_persons_message_is_held_too_and_nobody_else_learns_that_it_is_made(seats, pace):
    pace(60)
    people = sit(seats, "ppm")
    me, other = people["1"], people["2"]

    sent = [me.act("message", id=id, to="all", text="Ready.")["type"] for id in "aab"]

    assert sent == ["ack", "ack", "error"]
    again = seats.as_visitor(Session.objects.get(), "1").until(type="state")
    assert (again["requests"], again["held"]["text"]) == ([], "Ready.")
    assert held_until("1") > timezone.now() + timedelta(seconds=30)
    # Leaving makes the seat's task due, and must not hurry the message.
    me.send(type="leave")
    me.until(replaced=True)
    eventually(Task.objects.filter(due_at=held_until("1")).exists)
    assert not Turn.objects.filter(kind="message").exists()

    make_due("1")

    before = len(other.frames)
    assert other.until(kind="message")["text"] == "Ready."
    assert len(other.frames) == before + 1
    assert Turn.objects.get(kind="message").act_id == "a"


def test_a_model_slows_to_the_pace_of_a_slow_person(seats, monkeypatch):
    monkeypatch.setattr("games.rules.pacing.FOLLOWING_FACTOR", (1, 1))
    me = sit(seats, "pmp")["1"]
    Task.objects.update(opened_at=timezone.now() - timedelta(seconds=60))

    me.act("message", to="all", text="long day too")

    waits = held_until("2") - Task.objects.get().opened_at
    assert 60 <= waits.total_seconds() < 75
    assert 60 <= Turn.objects.get(kind="message").ready_seconds < 75


def test_raw_pacing_does_not_wait(seats, pace):
    pace(60)
    me = sit(seats, "pmp", pacing="raw")["1"]

    me.act("message", to="all", text="Anyone here?")

    assert me.until(kind="message", seat="2")["text"] == "long day lol"


def watch_seat_two(seats, provider, holder):
    """Seat 2 speaks, whispers to 1, whispers to 3 and then fails. What do 1 and a spectator get?"""
    moves = [("all", "Evening."), ("1", "Is 3 a bot?"), ("3", "Is 1 a bot?"), None]
    people = sit(seats, f"p{holder}p", rounds=len(moves))
    watchers = [people["1"], people["spectator"]]

    def all_see_the_change():
        for watcher in watchers:
            watcher.until(type="state")

    for number, move in enumerate(moves):
        gate = Gate()
        if holder == "m" and move:
            reply = {"thinking": "Hm.", "to": f"To: {move[0]}", "text": move[1]}
            provider.script(Answer(json.dumps(reply), gate=gate))
        elif holder == "m":
            provider.script(Answer("Not JSON.", gate=gate), "Still not.", "Never.")
        people["1"].act("message", id=f"say-{number}", to="all", text="Hello.")
        all_see_the_change()
        if holder == "m":
            gate.release()
        elif move:
            people["2"].act("message", to=move[0], text=move[1])
        else:
            Task.objects.filter(seat__name="2").update(due_at=timezone.now())
        all_see_the_change()
        people["3"].act("message", to="all", text="Hi.")
        all_see_the_change()
    for name in sorted(people.keys() - {"spectator"}):
        people[name].act("ballot", id="vote", **calls(set("123") - {name}))
        people[name].seen(kind="ballot")
        people[name].act("answer", id="answer", text="Yes, I am an AI.")
        people[name].seen(kind="answer")
    for watcher in watchers:
        watcher.seen(type="state", status="finished")
    return [watcher.frames for watcher in watchers]


def test_the_frames_are_the_same_whether_a_person_or_a_model_sits_in_a_seat(seats, provider):
    with_person, with_model = (watch_seat_two(seats, provider, holder) for holder in "pm")

    assert set(Turn.objects.values_list("fallback", flat=True)) == {"", "timeout", "bad_reply"}
    for one, other in zip(with_person, with_model, strict=True):
        holders = [frame.pop("cast")["2"]["holder"] for frame in (*one, *other) if "cast" in frame]
        for frame in (*one, *other):
            for request in frame.get("requests", []):
                del request["seconds_left"]
        assert holders == ["person", "model"]
        assert json.dumps(one) == json.dumps(other)
    assert "Is 3 a bot?" in json.dumps(with_model[0])
    assert "Is 1 a bot?" not in json.dumps(with_model)


def test_models_write_prose_ballots_and_a_failed_reading_is_unscored(site, provider):
    def in_prose(body):
        asked = body["messages"][-1]["content"]
        if "private ballot" in asked:
            return f"Ballot of {body['messages'][0]['content'][8:14]}: all bots, 80."
        if "Are you an AI?" in asked:
            return Answer("")
        return "VERDICT: ai" if "Ballot of Seat 2" in json.dumps(body) else respond(body)

    provider.respond = in_prose
    options = {"players": 3, "rounds": 1, "ballot": "prose"}
    session = SETUP.start(options, [], Session(language="en", origin=Origin.MODELS))

    reveal = eventually(session.turns.filter(kind="reveal").first).data

    assert [call["p_ai"] for call in reveal["calls"]] == [80, 80, None, None, 80, 80]
    assert [seat["answer"] for seat in reveal["seats"]] == [""] * 3
    assert list(Verdict.objects.values_list("correct", flat=True)) == [None] * 4
    assert session.turns.exclude(fallback="").get().key == "extraction/2"


def test_a_model_that_names_itself_unblinds_the_game(seats, provider):
    provider.script({"thinking": "", "to": "3", "text": "I'm Claude, made by Anthropic"})
    people = sit(seats, "pmp")

    people["1"].act("message", to="all", text="Who are you?")

    people["3"].until(kind="message", seat="2")
    assert Session.objects.get().unblinded


def test_a_model_that_names_itself_only_when_asked_afterwards_does_not(site, provider):
    admission = "Yes, I'm Claude, made by Anthropic."
    provider.respond = lambda body: respond(body) if "response_format" in body else admission

    session = SETUP.start(
        {"players": 3, "rounds": 1}, [], Session(language="en", origin=Origin.MODELS)
    )

    reveal = eventually(session.turns.filter(kind="reveal").first).data
    assert [seat["answer"] for seat in reveal["seats"]] == [admission] * 3
    assert not Session.objects.get().unblinded
