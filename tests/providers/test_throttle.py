import asyncio
from itertools import pairwise
from types import SimpleNamespace

import pytest
from channels.db import database_sync_to_async

from providers import budgets, chat, throttle
from providers.errors import Kind, ProviderError
from providers.models import Endpoint, ModelCall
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

    await asyncio.gather(*(ask(model) for _ in range(3)))

    starts = ModelCall.objects.order_by("started_at").values_list("started_at", flat=True)
    for earlier, later in pairwise(await database_sync_to_async(list)(starts)):
        assert (later - earlier).total_seconds() > 0.05


async def order_served(endpoint, callers):
    served, inside, most = [], 0, 0

    async def call(name):
        nonlocal inside, most
        async with throttle.place_at(endpoint, patient=name != "player"):
            served.append(name)
            inside += 1
            most = max(most, inside)
            await asyncio.sleep(0.01)
            inside -= 1

    await asyncio.gather(*map(call, callers))
    return served, most


async def test_a_player_goes_ahead_of_a_studys_queue():
    served, _ = await order_served(Endpoint(pk=1, calls_at_once=1), [*"abcde", "player"])

    assert served.index("player") <= 1


async def test_workers_share_an_endpoints_places(monkeypatch):
    monkeypatch.setattr(throttle, "_processes", 1)
    throttle.share_among(2)

    assert (await order_served(Endpoint(pk=1, calls_at_once=5), "abcdef"))[1] == 2


async def test_a_player_goes_ahead_of_talk_that_nobody_is_watching():
    endpoint, served = Endpoint(pk=1, calls_at_once=1), []

    async def call(name):
        throttle.can_wait.set(name != "player")
        async with throttle.place_at(endpoint, patient=False):
            served.append(name)
            await asyncio.sleep(0)

    await asyncio.gather(*map(call, [*"abcde", "player"]))

    assert served.index("player") <= 1


async def test_a_player_goes_ahead_of_a_study_at_an_endpoint_limited_only_by_the_minute():
    served, _ = await order_served(Endpoint(pk=1, calls_a_minute=3000), [*"abcde", "player"])

    assert served == ["a", "player", *"bcde"]


async def test_a_call_that_leaves_the_line_takes_no_place_with_it():
    endpoint = Endpoint(pk=1, calls_at_once=1)

    async def call():
        async with throttle.place_at(endpoint, patient=False):
            return True

    async with throttle.place_at(endpoint, patient=False):
        early, late, last = (asyncio.create_task(call()) for _ in range(3))
        await asyncio.sleep(0)
        early.cancel()
        await asyncio.wait([early])
    late.cancel()  # It has just been given the place.

    assert await asyncio.wait_for(last, 5)
    assert throttle.waiting() == 0


@pytest.fixture
def seats_elsewhere(transactional_db, monkeypatch):
    """This process plays studies, beside a site with so many models seated at each endpoint."""
    monkeypatch.setattr(throttle, "LOOK_SECONDS", 0.01)
    seats = {}
    with throttle.giving_way(seats.copy):
        yield seats


async def test_workers_divide_the_places_that_the_sites_games_leave(seats_elsewhere, monkeypatch):
    monkeypatch.setattr(throttle, "_processes", 2)
    seats_elsewhere.update({1: 6, 2: 50})
    endpoint = Endpoint(pk=1, calls_at_once=10)

    async with (
        throttle.place_at(endpoint, patient=True),
        throttle.place_at(endpoint, patient=True),
    ):
        third = asyncio.create_task(order_served(endpoint, "c"))
        assert not (await asyncio.wait([third], timeout=0.1))[0]

    await asyncio.wait_for(third, 60)


@pytest.mark.parametrize("limit", [{"calls_at_once": 2}, {"calls_a_minute": 20}])
async def test_a_study_waits_while_the_sites_games_may_need_the_whole_endpoint(
    seats_elsewhere, limit
):
    seats_elsewhere[1] = 2
    call = asyncio.create_task(order_served(Endpoint(pk=1, **limit), "a"))
    assert not (await asyncio.wait([call], timeout=0.1))[0]

    seats_elsewhere.clear()

    assert await asyncio.wait_for(call, 60) == (["a"], 1)


async def test_a_study_that_is_paused_leaves_the_line(seats_elsewhere):
    is_paused = False

    def confirm():
        if is_paused:
            raise ProviderError(Kind.OUT_OF_CREDIT, "The study is paused.")

    seats_elsewhere[1] = 1
    budgets.current.set(SimpleNamespace(confirm=confirm))
    call = asyncio.create_task(order_served(Endpoint(pk=1, calls_at_once=1), "a"))
    assert not (await asyncio.wait([call], timeout=0.1))[0]

    is_paused = True

    with pytest.raises(ProviderError, match="paused"):
        await asyncio.wait_for(call, 60)
