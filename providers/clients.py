"""Connections to endpoints. A key, and whatever else names an account, goes to its own only."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx2
from openai import AsyncOpenAI, DefaultAsyncHttpxClient, Omit

from providers import agents, keep_alive
from providers.embedded import server
from providers.errors import Kind, ProviderError
from providers.keys import ACCOUNTS, OPENAI
from providers.models import LanguageModel
from providers.transport import Transport
from providers.validators import origin_of, same_origin

OPENAI_URL, OPENAI_KEY_VARIABLE = OPENAI.usual_url, OPENAI.key_variable
CONNECT_SECONDS = 5

# From a base URL and a key, it makes the client of one maker's SDK.
NewClient = Callable[[str, str], Any]

_clients: dict[tuple[asyncio.AbstractEventLoop, NewClient, str, str], Any] = {}


@dataclass(frozen=True)
class Route:
    base_url: str
    key: str = field(repr=False)
    # The SHA-256 of the model's file, which only the embedded server can vouch for.
    weights: str = ""


def route_to(model: LanguageModel) -> Route:
    endpoint = model.endpoint
    if endpoint.is_embedded:
        return _embedded_route(model)
    if model.is_agent:
        agents.function_of(model)
        return Route("", "")
    if not endpoint.base_url:
        raise ProviderError(Kind.CONNECTION, f"{model} was imported, and has no server here.")
    variable = endpoint.key_variable
    if not variable:
        return Route(endpoint.base_url, "")
    key = os.environ.get(variable, "").strip()
    if not key:
        raise ProviderError(Kind.AUTH, f"{variable} is not set.")
    if not (key.isascii() and key.isprintable()):
        raise ProviderError(Kind.AUTH, f"{variable} holds a character that no key has.")
    # The environment may have moved on to another provider since this row was made.
    account = ACCOUNTS.get(variable)
    if account and not same_origin(endpoint.base_url, account.home):
        raise ProviderError(
            Kind.AUTH,
            f"{variable} belongs to {origin_of(account.home) or account.variable('BASE_URL')}. "
            f"Give the endpoint “{endpoint}” a key variable of its own.",
        )
    return Route(endpoint.base_url, key)


def client_for(base_url: str, key: str | None) -> AsyncOpenAI:
    return kept_client(openai_client, base_url, key or "")


def kept_client(new_client: NewClient, base_url: str, key: str) -> Any:
    """The running loop's client for an endpoint: clients are slow to build and bound to a loop."""
    slot = (asyncio.get_running_loop(), new_client, base_url, key)
    if slot not in _clients:
        for other in list(_clients):
            if other[0].is_closed():
                _clients.pop(other, None)
        _clients[slot] = new_client(base_url, key)
    return _clients[slot]


async def close_clients() -> None:
    """For a loop that is stopped without cancelling its tasks, as `asyncio.run` would."""
    for slot in list(_clients):
        if slot[0] is asyncio.get_running_loop():
            await _clients.pop(slot).close()


def openai_client(base_url: str, key: str) -> AsyncOpenAI:
    # Given no key, the SDK would send OPENAI_API_KEY.
    key = key or "none"
    withheld = OPENAI.headers_not_for(base_url)
    if not same_origin(base_url, OPENAI_URL):
        withheld += ["OpenAI-Organization", "OpenAI-Project"]
    headers: dict[str, Any] = dict.fromkeys(withheld, Omit())
    return AsyncOpenAI(
        base_url=base_url,
        api_key=key,
        admin_api_key="",
        default_headers=headers | {"Authorization": f"Bearer {key}"},
        max_retries=0,
        http_client=http_client(base_url),
    )


def http_client(base_url: str) -> httpx2.AsyncClient:
    return DefaultAsyncHttpxClient(
        transport=Transport(base_url),
        follow_redirects=False,
        event_hooks={
            "request": [keep_alive.decline_if_distrusted],
            "response": [keep_alive.learn_from],
        },
    )


def _embedded_route(model: LanguageModel) -> Route:
    address = server.address()
    if address is None:
        raise ProviderError(Kind.CONNECTION, "The embedded model is not running.")
    # The server answers to any name, which would credit one model with another's words.
    if address.model != model.model_id:
        raise ProviderError(
            Kind.NOT_FOUND,
            f"The embedded model is now {address.model}, not {model.model_id}. "
            f"To go back, restart with ROGUE_MODEL={model.model_id}",
        )
    keep_alive.distrust(address.base_url)
    return Route(address.base_url, address.key, address.weights)
