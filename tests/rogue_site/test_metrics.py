from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from games.models import Seat, Task
from games.starting import start
from providers.models import ModelCall
from rogue_games.free_chat.rules import FreeChat, Settings
from rogue_site.metrics.site import registry
from tests.support.stored_games import model_named

pytestmark = pytest.mark.django_db


def figure(name, **labels):
    return registry.get_sample_value(f"rogue_{name}", labels)


def test_calls_are_counted_timed_and_priced_and_an_unknown_price_is_not_zero():
    def call(model, age=timedelta(), **fields):
        when = timezone.now() - age
        ModelCall.objects.create(model=model_named(model), started_at=when, **fields)

    for wait in (100, 200, 900):
        call("alpha", first_token_ms=wait, cost="0.25", prompt_tokens=10, reply_tokens=1)
    call("alpha", age=timedelta(days=1), first_token_ms=9000, cost="7")
    call("beta", outcome="cancelled")

    assert figure("model_calls_5m", model="alpha", outcome="ok") == 3
    assert figure("model_calls_5m", model="beta", outcome="cancelled") == 1
    assert figure("model_first_token_5m_seconds", model="alpha", percentile="50") == 0.2
    assert figure("model_tokens_today", model="alpha") == 33
    assert figure("model_cost_today_dollars", model="alpha") == 0.75
    assert figure("model_cost_today_dollars", model="beta") is None


def test_a_turn_that_nobody_takes_up_shows():
    start(FreeChat, Settings(), {"A": Seat.for_person("ana"), "B": Seat.for_person("ben")})
    assert (figure("games_open", game="free_chat"), figure("turns_overdue")) == (1, 0)
    assert figure("games_started_5m", game="free_chat", origin="web") == 1
    Task.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    assert figure("turns_overdue") == 1


def test_without_the_database_the_site_is_not_ready_and_its_figures_are_absent():
    def fail(*arguments):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert (figure("ready"), figure("turns_overdue")) == (0, None)
