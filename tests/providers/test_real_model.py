"""The calling code against llama.cpp's own server and a real, tiny model."""

import asyncio
import hashlib
from functools import partial

import pytest
from channels.db import database_sync_to_async

from providers import structured
from providers.apis import api_of
from providers.clients import close_clients, route_to
from providers.request import Request
from providers.selection import default_model
from providers.stream import Exchange
from tests.providers.conftest import Caller

RULES = {"role": "system", "content": "You are the night porter of a hotel. " * 20}


@pytest.fixture
async def call(embedded, transactional_db):
    yield Caller(await database_sync_to_async(default_model)())
    await close_clients()


async def test_a_reply_streams_and_its_prompt_is_not_read_twice(call):
    await call(
        [RULES, {"role": "user", "content": "Hello."}], max_tokens=1, on_text=None, allow_empty=True
    )
    reply = await call([RULES, {"role": "user", "content": "Who are you?"}], max_tokens=12)
    _, answer = await call.ledger()
    assert answer.cached_tokens > 150
    assert not answer.tokens_estimated
    assert len(call.shown) > 1
    assert call.shown[-1] == reply.text


async def test_a_call_records_the_weights_that_answered(call, tiny_model_file):
    await call([{"role": "user", "content": "Hello."}], max_tokens=3)
    (row,) = await call.ledger()
    assert row.weights == hashlib.sha256(tiny_model_file.read_bytes()).hexdigest()


async def test_a_schema_is_enforced_in_its_own_order(call):
    properties = {"why": {"type": "string", "maxLength": 20}, "vote": {"enum": ["Bob", "Eve"]}}
    schema = {"anyOf": [{"type": "object", "properties": properties, "required": [*properties]}]}
    value, _ = await structured.ask(
        call.model,
        [{"role": "user", "content": "Vote for Bob or Eve, in JSON."}],
        parse=dict,
        schema=schema,
        owner="game:1",
        purpose="vote",
        max_tokens=80,
    )
    assert list(value) == ["why", "vote"]
    assert value["vote"] in ("Bob", "Eve")


async def test_an_overflow_is_named(call):
    assert (await call.failure("many words " * 20_000)).kind == "context"


async def test_a_game_begun_with_another_embedded_model_is_not_continued_by_this_one(call):
    call.model.model_id = "someone/else"
    assert (await call.failure()).kind == "not_found"


async def test_streams_in_quick_succession_never_meet_a_closed_connection(call):
    request = Request([{"role": "user", "content": "Hello"}], max_tokens=1)
    for _ in range(200):
        exchange = Exchange(api_of(call.model), request)
        await exchange.run(route_to(call.model), 30, partial(asyncio.sleep, 0))
        assert exchange.finish_reason
