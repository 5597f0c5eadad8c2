"""Connections to endpoints. A key, and whatever else names an account, goes to its own only."""

import asyncio
import os
import ssl
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from urllib.parse import urlsplit

import httpx2
from django.conf import settings
from openai import AsyncOpenAI, DefaultAsyncHttpxClient, Omit

from providers import keep_alive
from providers.embedded import server
from providers.errors import Kind, ProviderError
from providers.faults import Overlong
from providers.models import LanguageModel
from providers.validators import origin_of, same_origin

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY_VARIABLE = "OPENAI_API_KEY"
CONNECT_SECONDS = 5
# A client looks over all its connections twice for each call, so many calls need several clients.
CALLS_A_CLIENT = 16
# The SDK would keep an endless line, or an endless error page, until memory ran out.
MAX_RESPONSE_BYTES = 64_000_000
LOOPBACK = {"localhost", "127.0.0.1", "::1"}

_clients: dict[tuple[asyncio.AbstractEventLoop, str, str, int], AsyncOpenAI] = {}
_calls: Counter[tuple[str, int]] = Counter()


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
    home = settings.OPENAI_BASE_URL or OPENAI_URL
    if variable == OPENAI_KEY_VARIABLE and not same_origin(endpoint.base_url, home):
        raise ProviderError(
            Kind.AUTH,
            f"{variable} belongs to {origin_of(home) or 'OPENAI_BASE_URL'}. "
            f"Give the endpoint “{endpoint}” a key variable of its own.",
        )
    return Route(endpoint.base_url, key)


def client_for(base_url: str, key: str | None, number: int = 0) -> AsyncOpenAI:
    """The running loop's client for an endpoint: clients are slow to build and bound to a loop."""
    slot = (asyncio.get_running_loop(), base_url, key or "", number)
    if slot not in _clients:
        for other in list(_clients):
            if other[0].is_closed():
                _clients.pop(other, None)
        _clients[slot] = _new_client(base_url, key)
    return _clients[slot]


@contextmanager
def client_with_room(route: Route) -> Iterator[AsyncOpenAI]:
    number = next(n for n in count() if _calls[route.base_url, n] < CALLS_A_CLIENT)
    _calls[route.base_url, number] += 1
    try:
        yield client_for(route.base_url, route.key, number)
    finally:
        _calls[route.base_url, number] -= 1


async def close_clients() -> None:
    """Close the running loop's connections, before the loop ends."""
    for slot in list(_clients):
        if slot[0] is asyncio.get_running_loop():
            await _clients.pop(slot).close()


def _new_client(base_url: str, key: str | None) -> AsyncOpenAI:
    # Given no key, the SDK would send OPENAI_API_KEY.
    key = key or "none"
    headers: dict[str, str | Omit] = {}
    if not same_origin(base_url, settings.OPENAI_BASE_URL or OPENAI_URL):
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
        headers |= {line.partition(":")[0].strip(): Omit() for line in lines if ":" in line}
        headers = {name: value for name, value in headers.items() if not _is_ours(name)}
    if not same_origin(base_url, OPENAI_URL):
        headers |= {"OpenAI-Organization": Omit(), "OpenAI-Project": Omit()}
    # A proxy cannot reach this machine's own servers.
    trust_env = urlsplit(base_url).hostname not in LOOPBACK
    return AsyncOpenAI(
        base_url=base_url,
        api_key=key,
        admin_api_key="",
        default_headers={**headers, "Authorization": f"Bearer {key}"},  # type: ignore[dict-item]
        max_retries=0,
        http_client=DefaultAsyncHttpxClient(
            follow_redirects=False,
            event_hooks={
                "request": [keep_alive.decline_if_distrusted],
                "response": [keep_alive.learn_from, _limit_size],
            },
            trust_env=trust_env,
            verify=_certificates(trust_env),
            limits=httpx2.Limits(
                max_connections=2000, max_keepalive_connections=100, keepalive_expiry=30
            ),
        ),
    )


async def _limit_size(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Limited(response.stream)


@dataclass
class _Limited(httpx2.AsyncByteStream):
    body: httpx2.AsyncByteStream
    size: int = 0

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self.body:
            self.size += len(piece)
            if self.size > MAX_RESPONSE_BYTES:
                raise Overlong(f"The response passed {MAX_RESPONSE_BYTES:,} bytes.")
            yield piece

    async def aclose(self) -> None:
        await self.body.aclose()


@cache
def _certificates(trust_env: bool) -> ssl.SSLContext:
    """Loading them is nearly all the cost of a new client."""
    return httpx2.create_ssl_context(trust_env=trust_env)


def _is_ours(header: str) -> bool:
    return header.lower() in {"authorization", "content-type"}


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
