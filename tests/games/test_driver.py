"""The database is the game: any process can carry it on, and nothing happens twice."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games import leases, record
from games.live import clock
from games.models import Origin, Seat, Session, Task, Turn, Verdict
from games.record import Move
from games.rules.refusal import Refusal
from games.starting import start
from providers.models import ModelCall
from providers.selection import default_model
from rogue_common import database_time
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.setup import start_interrogation
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually

ASK = {"kind": "ask", "to": "A", "text": "Well?"}
ANSWER = Move({"kind": "answer", "text": "Yes."})


@pytest.fixture
def seat(provider, jar):
    return start_interrogation(jar, visitor="ana").seats.get(name="interrogator")


def at_once(count, work):
    barrier = threading.Barrier(count)

    def attempt(index):
        barrier.wait()
        try:
            return work(index)
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(attempt, range(count)))


def expire():
    Task.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_of_many_verdicts_at_once_one_counts(seat):
    (job,) = record.act(seat, ASK, "ask").jobs
    record.settle(job.task, ANSWER)
    verdict = {"kind": "verdict", "accused": "A", "confidence": 50}

    results = at_once(6, lambda index: record.act(seat, verdict, f"click-{index}"))

    assert results.count("game_over") == 5
    assert Verdict.objects.count() == Turn.objects.filter(kind="reveal").count() == 1


def test_a_call_is_leased_to_one_process_until_that_process_falls_silent(seat):
    (job,) = record.act(seat, ASK, "ask").jobs
    assert leases.claim_due(set()) == []
    expire()
    assert leases.renew({job.task.pk}) == {job.task.pk}
    assert leases.claim_due(set()) == []

    expire()
    claims = at_once(4, lambda _: leases.claim_due(set()))

    assert sum(map(len, claims)) == 1


def test_a_lease_that_ran_out_while_the_database_was_down_waits_for_its_holder(seat, monkeypatch):
    record.act(seat, ASK, "ask")
    restart = timezone.now()
    monkeypatch.setattr(database_time, "started_at", lambda: restart)
    expire()
    assert leases.claim_due(set()) == []

    monkeypatch.setattr(database_time, "now", lambda: restart + record.LEASE)
    assert len(leases.claim_due(set())) == 1


def test_two_replies_to_one_request_make_one_turn(seat):
    (job,) = record.act(seat, ASK, "ask").jobs

    at_once(4, lambda _: record.settle(job.task, ANSWER))

    positions = list(Turn.objects.values_list("position", flat=True))
    assert Turn.objects.filter(kind="answer").count() == 1
    assert positions == list(range(len(positions)))


def test_work_that_keeps_failing_ends_the_game_instead_of_being_paid_for_ever(seat):
    record.act(seat, ASK, "ask")

    for _ in range(leases.MOST_ATTEMPTS + 1):
        expire()
        leases.claim_due(set())

    assert Session.objects.values_list("status", "outcome").get() == ("abandoned", "error")


def test_a_reply_cut_off_by_a_restart_is_picked_up(player, provider, site):
    provider.script(Answer("Lost in the restart.", gate=Gate()), "Picked up.")
    player.act("ask", to="A", text="Well?")
    player.until(type="delta")

    async def restart():
        await clock.stop()
        clock.ensure_running()

    site.run(restart())

    assert player.until(kind="answer")["text"] == "Picked up."
    assert sorted(ModelCall.objects.values_list("outcome", flat=True)) == ["cancelled", "ok"]


def test_a_reply_that_nobody_waits_for_is_no_longer_paid_for(player, provider, monkeypatch):
    monkeypatch.setattr(clock, "RENEW_SECONDS", 0)
    gate = Gate()
    provider.script(Answer("On and on.", gate=gate))
    player.act("ask", to="A", text="Well?")
    player.until(type="delta")

    player.send(type="leave")

    assert player.until(type="state", status="abandoned")["outcome"] == "left"
    assert gate.abandoned.wait(10)


def test_a_game_that_its_player_has_forgotten_is_abandoned_and_stays_secret(player):
    expire()

    assert player.until(type="state")["outcome"] == "idle"
    assert not player.all(type="reveal")
    assert player.act("ask", to="A", text="Hello?")["code"] == "game_over"


def test_models_alone_play_to_the_end_and_a_bad_reply_is_asked_again(provider, site):
    ask = {"to": "both", "text": "Who?", "quote": None}
    verdict = {"reason": "", "accused": "b.", "confidence": 60}
    provider.script(ask, "The butler.", "The butler.", {**verdict, "accused": "A or B"}, verdict)
    settings = Settings(case=CASE, budget=1)
    seats = {name: Seat(model=default_model()) for name in ("A", "B", "interrogator")}

    session = start(Interrogation, settings, seats, session=Session(origin=Origin.MODELS))

    eventually(lambda: Session.objects.filter(status="finished").exists())
    assert session.verdicts.get().accused == "B"
    assert "exactly one of: A, B" in provider.requests[4].prompt
    assert session.turns.filter(kind="belief").count() == 2
    assert ModelCall.objects.filter(outcome="bad_reply").count() == 1


def test_an_english_only_model_says_so_rather_than_play_in_italian(provider, db):
    model = default_model()
    model.languages = "en"
    seats = {name: Seat(model=model) for name in ("A", "B", "interrogator")}

    with pytest.raises(Refusal, match="cannot play in Italian"):
        start(Interrogation, Settings(case=CASE, language="it"), seats)
