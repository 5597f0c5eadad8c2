import asyncio
import contextlib
import os
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal

import pytest
from channels.db import database_sync_to_async as in_database
from django.db import connection
from django.utils import timezone

from providers import caps, chat, probe, reservations
from providers.errors import HeldBack, Why
from providers.models import Bill, Endpoint, LanguageModel, ModelCall, Tally
from providers.selection import default_model
from providers.speech import voices
from providers.speech.errors import SpeechUnavailable
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Fault, Gate

# A reply of 100 tokens costs a dollar.
PRICES = {"input_price": 0, "output_price": 10_000}
FULL = Answer("Yes.", usage={"prompt_tokens": 5, "completion_tokens": 100})


def tallied(payer=Tally.SITE):
    tally = Tally.objects.filter(day=caps.today(), payer=payer).first() or Tally()
    return tally.billionths / caps.A_DOLLAR, tally.tokens


async def soon(condition):
    async with asyncio.timeout(30):
        while not (result := await in_database(condition)()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result


@pytest.fixture
def priced(call):
    vars(call.model).update(PRICES)
    return call


@pytest.fixture
def crowd(provider, transactional_db):
    LanguageModel.objects.filter(pk=default_model().pk).update(**PRICES)
    command = [sys.executable, "-m", "tests.providers.crowd", connection.settings_dict["NAME"]]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}

    def start(processes, calls):
        members = []
        for _ in range(processes):
            member = subprocess.Popen([*command, str(calls)], env=environment, **options)
            members.append(stack.enter_context(member))
            stack.callback(member.kill)
        assert all(member.stdout.readline() == "ready\n" for member in members)
        for member in members:
            print(file=member.stdin, flush=True)
        return members

    with contextlib.ExitStack() as stack:
        yield start


@pytest.mark.parametrize("cap", ["daily_dollars", "visitor_dollars"])
def test_a_crowd_in_three_processes_spends_exactly_the_cap(provider, crowd, set_caps, cap):
    set_caps(**{"daily_dollars": None, "visitor_dollars": None, cap: 70})
    caps.share_out("t", ["ana"])
    provider.respond, provider.first_token_delay = lambda body: FULL, 0.3

    answered = [int(member.stdout.read()) for member in crowd(3, calls=50)]

    assert sum(answered) == len(provider.requests) == ModelCall.objects.count() == 70
    assert tallied() == tallied("ana") == (70, 70 * 105)


def test_two_processes_keep_to_an_endpoints_limits_together(provider, crowd, set_caps):
    set_caps(daily_dollars=None)
    Endpoint.objects.update(calls_at_once=4, calls_a_minute=600)
    provider.first_token_delay = 0.8

    assert [int(member.stdout.read()) for member in crowd(2, calls=6)] == [6, 6]

    sent = provider.requests
    at_once = [sum(b.received_at <= a.received_at < b.first_token_at for b in sent) for a in sent]
    assert 1 < max(at_once) <= 4
    starts = ModelCall.objects.order_by("started_at").values_list("started_at", flat=True)
    # The first four would start together but for the rate.
    assert (starts[3] - starts[0]).total_seconds() > 0.15


def test_a_killed_process_leaves_its_call_on_record_and_counted_until_the_day_ends(
    provider, crowd, set_caps, monkeypatch
):
    def ask():
        hello = [{"role": "user", "content": "Again?"}]
        asking = chat.complete(model, hello, owner="t", purpose="t", max_tokens=100)
        return asyncio.run(asyncio.wait_for(asking, 30))

    set_caps(daily_dollars=1)
    Endpoint.objects.update(calls_at_once=1)
    model = default_model()
    provider.script(Answer("Never finished.", gate=(gate := Gate())))
    (member,) = crowd(1, calls=1)
    assert gate.reached.wait(30)
    member.kill()
    member.wait()

    lost = ModelCall.objects.get()
    assert (lost.outcome, "Hello?" in lost.request, tallied()[0]) == ("unfinished", True, 1)
    ModelCall.objects.update(held_until=timezone.now())  # Its lease runs out.
    with pytest.raises(HeldBack, match="dollars a day"):
        ask()
    tomorrow = caps.today() + timedelta(days=1)
    monkeypatch.setattr(caps, "today", lambda: tomorrow)
    assert ask()


async def test_a_long_call_stays_in_flight(provider, call, monkeypatch):
    monkeypatch.setattr(reservations, "RENEW_SECONDS", 0.02)
    provider.script(Answer("Slow words.", gate=(gate := Gate())))
    calling = asyncio.create_task(call())
    await gate.wait()

    await ModelCall.objects.aupdate(held_until=timezone.now())

    await soon(ModelCall.objects.in_flight().exists)
    gate.release()
    await calling
    assert not await ModelCall.objects.in_flight().aexists()


async def test_a_call_whose_game_is_erased_meanwhile_keeps_its_cost_and_no_words(provider, priced):
    provider.script(Answer("Two words.", gate=(gate := Gate())))
    calling = asyncio.create_task(priced())
    await gate.wait()
    await ModelCall.objects.aupdate(owner="erased")
    gate.release()
    await calling

    (row,) = await priced.ledger()
    assert (row.owner, row.reply, row.cost) == ("erased", "", Decimal("0.02"))


async def test_a_call_waits_for_others_that_only_hold_the_cap(provider, priced, set_caps):
    await in_database(set_caps)(daily_dollars=Decimal("1.5"))
    provider.script(Answer("Two words.", gate=(gate := Gate())))
    first = asyncio.create_task(priced(max_tokens=100))
    await gate.wait()

    second = asyncio.create_task(priced(max_tokens=100))

    held = await soon(lambda: caps.holding_back("game:1"))
    assert (held.why, len(provider.requests)) == (Why.BUSY, 1)
    gate.release()
    assert all(await asyncio.gather(first, second))


async def test_a_hosted_model_with_no_price_counts_at_a_stated_high_one(provider, call, hosted):
    usage = {"prompt_tokens": 300_000, "completion_tokens": 10_000}
    provider.script(Answer('{"greeting": "Hello"}', usage=usage))

    finding = await probe.try_model(call.model, owner="doctor")

    assert "$15 in and $75 out per million tokens" in finding.message
    assert (await in_database(tallied)())[0] == 5.25
    assert (await call.failure()).setting == "daily_dollars"
    assert [row.cost for row in await call.ledger()] == [None]


@pytest.mark.parametrize(
    ("host", "dollars"),
    [
        *[(host, 0) for host in ("localhost:11434", "127.0.0.2", "[::1]:8000", "0.0.0.0")],
        *[(host, 90) for host in ("api.example.com", "localhost.example.com", "192.0.2.7")],
    ],
)
def test_only_an_endpoint_on_this_machine_is_free_with_no_prices(host, dollars):
    model = LanguageModel(endpoint=Endpoint(base_url=f"http://{host}/v1"))

    assert model.counted_cost(10**6, 10**6) == dollars


async def test_a_call_counts_at_its_most_in_flight_and_then_at_its_cost(provider, priced):
    provider.script(Answer("Two words.", gate=(gate := Gate())))
    calling = asyncio.create_task(priced(max_tokens=100))
    await gate.wait()
    assert (await in_database(tallied)())[0] == 1
    gate.release()
    await calling

    assert await in_database(tallied)() == (0.02, 5)


async def test_a_request_that_the_provider_refuses_costs_nothing(provider, priced):
    provider.script(Fault(401))
    await priced.failure()

    assert await in_database(tallied)() == (0, 0)


async def test_a_call_dropped_before_its_first_token_is_not_free(provider, priced):
    provider.script(Answer("Unheard.", gate=(gate := Gate(after=0))))
    calling = asyncio.create_task(priced(max_tokens=100))
    await gate.wait()
    calling.cancel()
    await asyncio.wait([calling])

    assert (await in_database(tallied)())[0] == 1


async def test_a_model_with_no_price_is_bounded_by_default(provider, call):
    provider.script(Answer("Long.", usage={"prompt_tokens": 10_000_000, "completion_tokens": 1}))
    await call()

    assert (await call.failure()).why == Why.SITE_CAP
    assert len(provider.requests) == len(await call.ledger()) == 1


async def test_a_free_model_is_never_counted(call, set_caps):
    await in_database(set_caps)(daily_tokens=0, daily_dollars=0)
    call.model.input_price = call.model.output_price = 0

    assert await call()
    assert not await Tally.objects.aexists()


async def test_nothing_is_counted_when_no_cap_is_set(priced, set_caps):
    names = "daily_tokens", "daily_dollars", "visitor_tokens", "visitor_dollars"
    await in_database(set_caps)(**dict.fromkeys(names))

    assert await priced()
    assert not await Tally.objects.aexists()


async def test_a_table_shares_its_cost_and_one_visitors_cap_stops_no_other(provider, priced):
    provider.respond = lambda body: FULL
    for owner, payers in {"table": ["ana", "bo"], "ana's": ["ana"], "cy's": ["cy"]}.items():
        await in_database(caps.share_out)(owner, payers)
    await priced(owner="table", max_tokens=100)

    assert (await priced.failure(owner="ana's", max_tokens=100)).why == Why.VISITOR_CAP
    assert await priced(owner="cy's", max_tokens=100)
    spent = [(await in_database(tallied)(payer))[0] for payer in ("ana", "bo", "cy", Tally.SITE)]
    assert spent == [0.5, 0.5, 1, 2]


async def test_payers_are_forgotten_after_a_week(call):
    long_ago = caps.today() - timedelta(days=8)
    await Bill.objects.acreate(owner="old", payer="ana", opened_on=long_ago)
    await Tally.objects.abulk_create(Tally(day=long_ago, payer=payer) for payer in ("ana", ""))
    caps._forget_payers_before.cache_clear()
    await call()

    assert not await Bill.objects.aexists()
    assert (await Tally.objects.aget(day=long_ago)).payer == Tally.SITE


async def test_a_pause_stops_every_call_but_an_operators_trial(provider, call, set_caps):
    await in_database(set_caps)(paused=True)
    provider.respond = fill_any_form

    assert (await call.failure()).why == Why.PAUSED
    assert not provider.requests
    assert (await probe.try_model(call.model, owner="admin")).works


async def test_paid_speech_counts_against_the_caps(provider, call, set_caps, settings, monkeypatch):
    settings.ROGUE_VOICE = "endpoint"
    monkeypatch.setenv("ROGUE_VOICE_KEY", "a-paid-key")
    await in_database(set_caps)(speech_price=Decimal(100_000))

    assert await voices.synthesise("Ten chars.", voice=0, language="en", payer="ana")
    with pytest.raises(SpeechUnavailable, match="visitor's daily cap"):
        await voices.synthesise("More.", voice=0, language="en", payer="ana")
    assert len(provider.speech_requests) == 1
    (row,) = await call.ledger()
    assert (row.purpose, row.outcome, row.cost, row.request) == ("speech", "ok", 1, "")
