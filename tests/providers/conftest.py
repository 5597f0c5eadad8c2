import contextlib

import pytest
from channels.db import database_sync_to_async

from providers import chat
from providers.clients import close_clients
from providers.errors import ProviderError
from providers.models import ModelCall
from providers.selection import default_model


class Caller:
    """Calls the scripted provider's model as a game would, and keeps what a player was shown."""

    def __init__(self, model):
        self.model = model
        self.shown = []

    async def show(self, text):
        self.shown.append(text)

    async def __call__(self, messages="Where were you?", **options):
        if isinstance(messages, str):
            messages = [{"role": "user", "content": messages}]
        defaults = {"owner": "game:1", "purpose": "answer", "max_tokens": 50, "on_text": self.show}
        return await chat.complete(self.model, messages, **defaults | options)

    async def failure(self, *messages, **options):
        with pytest.raises(ProviderError) as raised:
            await self(*messages, **options)
        return raised.value

    async def ledger(self):
        return await database_sync_to_async(list)(ModelCall.objects.order_by("pk"))

    async def outcomes(self):
        return [row.outcome for row in await self.ledger()]

    async def stored_model(self):
        return await database_sync_to_async(default_model)()


@pytest.fixture
async def call(provider, transactional_db):
    yield Caller(await database_sync_to_async(default_model)())
    await close_clients()


@pytest.fixture
async def connect(monkeypatch):
    """Starts a stand-in, and gives it with a Caller of one of its models."""
    monkeypatch.setattr("providers.chat.BACKOFF_SECONDS", 0.002)
    with contextlib.ExitStack() as servers:

        async def connect(kind, model_id=None, **fields):
            server = servers.enter_context(kind())
            return server, Caller(
                await database_sync_to_async(server.add_model)(model_id, **fields)
            )

        yield connect
        await close_clients()
