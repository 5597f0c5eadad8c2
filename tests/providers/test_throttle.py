import asyncio
from datetime import timedelta
from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async
from django.db import transaction
from django.utils import timezone

from providers import chat, pace, throttle
from providers.errors import Kind, ProviderError
from providers.models import ModelCall, Pace
from providers.options import CallOptions
from providers.selection import default_model
from tests.support.provider import Answer, Gate

HELLO = [{"role": "user", "content": "Hello?"}]


@pytest.fixture
def model(provider, transactional_db):
    return default_model()


def ask(model):
    return asyncio.create_task(chat.complete(model, HELLO, owner="t", purpose="t", max_tokens=9))


async def test_a_call_waits_for_a_place_without_using_up_its_deadline(provider, model):
    model.endpoint.calls_at_once, model.endpoint.deadline_seconds = 2, 60
    gates = [Gate(), Gate()]
    provider.script(*(Answer("Held here.", gate=gate) for gate in gates))
    calls = [ask(model), ask(model)]
    for gate in gates:
        await gate.wait()
    model.endpoint.deadline_seconds = 1

    calls.append(ask(model))
    await asyncio.sleep(1.1)
    assert len(provider.requests) == 2
    for gate in gates:
        gate.release()

    assert (await asyncio.gather(*calls))[2].text == "This is a scripted reply."


async def test_calls_are_spaced_to_the_endpoints_rate(provider, model):
    model.endpoint.calls_a_minute = 600

    await asyncio.gather(*(ask(model) for _ in range(6)))

    starts = ModelCall.objects.order_by("started_at").values_list("started_at", flat=True)
    first, *_, last = await database_sync_to_async(list)(starts)
    assert (last - first).total_seconds() > 0.25


@pytest.mark.parametrize("limit", [{"calls_at_once": 1}, {"calls_a_minute": 1200}])
@pytest.mark.parametrize(
    "others",
    [CallOptions(budget=SimpleNamespace(confirm=lambda: None)), CallOptions(can_wait=True)],
    ids=["a study's", "unwatched"],
)
async def test_a_player_goes_ahead_of_calls_that_can_wait(model, limit, others):
    vars(model.endpoint).update(limit)
    served = []

    async def take(claim):
        if no_place := await database_sync_to_async(take_place)(claim):
            raise no_place

    async def call(name):
        options = CallOptions() if name == "player" else others
        async with throttle.place_at(model.endpoint, take, options, name):
            served.append(name)
            await asyncio.sleep(0.01)

    await asyncio.gather(*map(call, [*"abcde", "player"]))

    assert served.index("player") <= 1


take_place = transaction.atomic(pace.take_place)


def test_a_place_goes_to_the_process_that_has_waited_longest_while_it_still_asks(model):
    def gets_a_place(process, waited):
        return not take_place(pace.Claim(model.endpoint, process, timedelta(seconds=waited)))

    model.endpoint.calls_at_once, now = 1, timezone.now()
    in_flight = {"model": model, "started_at": now, "held_until": now + timedelta(minutes=1)}
    call = ModelCall.objects.create(**in_flight)
    assert not gets_a_place("worker", -100)
    assert not gets_a_place("site", 0)

    call.delete()
    Pace.objects.update(first_asked_at=now + timedelta(minutes=1))  # However slow this test is.
    assert not gets_a_place("worker", -100)

    Pace.objects.update(first_asked_at=now - pace.TURN_STANDS)
    assert gets_a_place("worker", -100)


async def test_a_call_that_leaves_the_line_takes_no_place_with_it(provider, model):
    model.endpoint.calls_at_once = 1
    provider.script(Answer("Held here.", gate=(gate := Gate())))
    first = ask(model)
    await gate.wait()
    early, late, last = ask(model), ask(model), ask(model)
    await asyncio.sleep(0.05)

    early.cancel()
    gate.release()
    await first
    late.cancel()  # It is about to be given the place.

    assert await asyncio.wait_for(last, 10)
    assert throttle.waiting() == 0
    assert not await ModelCall.objects.in_flight().aexists()


async def test_a_study_that_is_paused_leaves_the_line(model):
    is_paused = False

    def confirm():
        if is_paused:
            raise ProviderError(Kind.OUT_OF_CREDIT, "The study is paused.")

    async def full(claim):
        raise pace.NoPlace

    async def wait():
        options = CallOptions(budget=SimpleNamespace(confirm=confirm))
        async with throttle.place_at(model.endpoint, full, options, "t"):
            pass

    model.endpoint.calls_at_once = 1
    call = asyncio.create_task(wait())
    assert not (await asyncio.wait([call], timeout=0.1))[0]

    is_paused = True

    with pytest.raises(ProviderError, match="paused"):
        await asyncio.wait_for(call, 60)
