import asyncio

from providers import throttle
from providers.models import Endpoint
from providers.options import CallOptions


async def test_as_many_calls_ask_the_database_at_once_as_there_are_free_places():
    endpoint, asking, answered = Endpoint(pk=1, calls_at_once=3), [], asyncio.Event()

    async def take(claim):
        asking.append(claim)
        await answered.wait()

    async def call():
        async with throttle.place_at(endpoint, take, CallOptions(), "game"):
            pass

    calls = asyncio.gather(*(call() for _ in range(5)))
    await asyncio.sleep(0.05)
    assert len(asking) == 3
    answered.set()
    await calls
    assert len(asking) == 5
