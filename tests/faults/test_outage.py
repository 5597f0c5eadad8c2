"""Moments of a database outage that are too brief to hit by killing a server."""

import contextlib
import itertools

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone

from games import leases, record
from games.models import Session, Task, Turn
from providers import outage
from providers.models import ModelCall, Tally
from providers.reservations import Reservation
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.support.waiting import eventually


@pytest.fixture
def player(provider, seats, monkeypatch):
    monkeypatch.setattr(outage, "RETRY_SECONDS", 0.01)
    save_case(CASE, slug="jar").publish()
    return seats.as_program(game="interrogation", scenario="jar")


@pytest.mark.parametrize("was_committed", [False, True])
@pytest.mark.parametrize(
    "write",
    [(Reservation, "_open"), (Reservation, "_settle"), (record, "settle")],
    ids=["request", "reply", "turn"],
)
def test_a_reply_is_stored_and_counted_once_though_the_line_breaks_at_its_commit(
    player, provider, monkeypatch, write, was_committed
):
    real, tries = getattr(*write), itertools.count()

    def breaks_once(*arguments):
        if next(tries):
            return real(*arguments)
        with contextlib.nullcontext() if was_committed else transaction.atomic():
            real(*arguments)
            raise OperationalError("server closed the connection unexpectedly")

    monkeypatch.setattr(*write, breaks_once)

    player.act("ask", to="A", text="Well?")

    player.seen(kind="answer")
    call = ModelCall.objects.get()
    assert Turn.objects.get(kind="answer").call == call
    assert len(provider.requests) == 1
    assert Tally.objects.get(payer=Tally.SITE).tokens == call.prompt_tokens + call.reply_tokens


def test_a_deadline_that_passes_during_an_outage_is_put_off(player, monkeypatch):
    real, passed = leases.claim_due, []

    def is_down(*arguments):
        monkeypatch.setattr(leases, "claim_due", real)
        passed.append(now := timezone.now())
        Task.objects.update(due_at=now)
        raise OperationalError("the database system is starting up")

    monkeypatch.setattr(leases, "claim_due", is_down)

    eventually(lambda: passed and not Task.objects.filter(due_at=passed[0]).exists())
    assert Task.objects.get().attempts == 0
    assert Session.objects.get().status == "playing"
    assert player.act("ask", to="A", text="Well?")["type"] == "ack"
