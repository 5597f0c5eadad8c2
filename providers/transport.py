"""Carries the SDKs' requests on aiohttp, which reads a stream in half the time that theirs takes.

The SDKs' own aiohttp client knows no SOCKS proxy, calls a broken line a timeout, and drops what
arrived before the break.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from ipaddress import ip_address, ip_network
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx2
from aiohttp.http import HttpProcessingError
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError
from yarl import URL

from providers.faults import BadProxy, Overlong

# The SDK would keep an endless line, or an endless error page, until memory ran out.
MAX_RESPONSE_BYTES = 64_000_000
KEEP_ALIVE_SECONDS = 30
SOCKS_PORT = 1080
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
# Handling each token of each reply as it came would be most of a busy process's work.
GATHER_SECONDS_A_RESPONSE, LONGEST_GATHER_SECONDS = 0.01, 0.25

# ValueError is a host name or a header that cannot be sent.
_BROKEN = (
    aiohttp.ClientError,
    HttpProcessingError,
    OSError,
    ProxyError,
    ProxyConnectionError,
    ValueError,
)


class Transport(httpx2.AsyncBaseTransport):
    """The connections to one endpoint. They close when their event loop ends."""

    def __init__(self, base_url: str) -> None:
        url = URL(base_url)
        is_local = url.host in LOOPBACK
        # A proxy cannot reach this machine's own servers.
        self._proxy = None if is_local else _proxy_for(url)
        self._certificates = _certificates(trust_env=not is_local)
        self._session: aiohttp.ClientSession | None = None
        self._bodies: set[Body] = set()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self._session = self._session or self._connect()
        seconds = request.extensions["timeout"]
        with _as_httpx_errors(httpx2.ConnectError):
            async with asyncio.timeout(seconds["read"]):
                response = await self._session.request(
                    request.method,
                    # Any password in the address is in a header by now.
                    URL(str(request.url), encoded=True).with_user(None),
                    headers=request.headers.multi_items(),
                    data=await request.aread() or None,
                    allow_redirects=False,
                    timeout=aiohttp.ClientTimeout(sock_connect=seconds["connect"]),
                )
        body = Body(response, seconds["read"], self._bodies)
        return httpx2.Response(
            response.status, headers=response.raw_headers, stream=body, extensions={"body": body}
        )

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()
            self._closing.cancel()

    def _connect(self) -> aiohttp.ClientSession:
        options: dict[str, Any] = {"ssl": self._certificates, "limit": 0}
        options["keepalive_timeout"] = KEEP_ALIVE_SECONDS
        if (proxy := self._proxy) and proxy.scheme.startswith("socks"):
            options |= {"username": proxy.user, "password": proxy.password}
            connector: aiohttp.TCPConnector = ProxyConnector(
                str(proxy.host), proxy.port or SOCKS_PORT, **options
            )
            proxy = None
        else:
            connector = aiohttp.TCPConnector(**options)
        # The SDK's client keeps the cookies, and decompresses.
        session = aiohttp.ClientSession(
            connector=connector,
            proxy=proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )
        self._closing = asyncio.create_task(_close_when_cancelled(session))
        return session


class Body(httpx2.AsyncByteStream):
    """A response's bytes, in pieces of all that has arrived."""

    # Whether each piece is followed by a wait for more.
    gathers = False

    def __init__(
        self, response: aiohttp.ClientResponse, silence_seconds: float | None, opened: set["Body"]
    ) -> None:
        self._response, self._silence_seconds, self._opened = response, silence_seconds, opened
        opened.add(self)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while piece := await self._read():
            yield piece
            if self.gathers:
                await self._gather()

    async def aclose(self) -> None:
        self._opened.discard(self)
        self._response.release()

    async def _gather(self) -> None:
        """Let more arrive, for longer the more responses are open, but never beyond the end."""
        seconds = min(GATHER_SECONDS_A_RESPONSE * len(self._opened), LONGEST_GATHER_SECONDS)
        # The next read raises what went wrong.
        with suppress(*_BROKEN):
            async with asyncio.timeout(seconds):
                await self._response.content.wait_eof()

    async def _read(self) -> bytes:
        content = self._response.content
        if content.total_bytes > MAX_RESPONSE_BYTES:
            raise Overlong(f"The response passed {MAX_RESPONSE_BYTES:,} bytes.")
        # Once the line has broken, aiohttp has no public way to give what came before.
        if content.exception() and (piece := content._read_nowait(-1)):
            return piece
        with _as_httpx_errors(httpx2.ReadError):
            async with asyncio.timeout(self._silence_seconds):
                return await content.readany()


@contextmanager
def _as_httpx_errors(broken: type[httpx2.TransportError]) -> Iterator[None]:
    try:
        yield
    except (TimeoutError, ProxyTimeoutError):
        raise httpx2.ReadTimeout("Nothing came in time.") from None
    except aiohttp.ClientResponseError as error:
        # Its full text may hold a proxy's password.
        raise broken(error.message) from None
    except _BROKEN as error:
        raise broken(str(error)) from None


async def _close_when_cancelled(session: aiohttp.ClientSession) -> None:
    async with session:
        await asyncio.Future()


def _proxy_for(url: URL) -> URL | None:
    proxies = getproxies()
    scheme = url.scheme if url.scheme in proxies else "all"
    if scheme not in proxies or _is_exempt(url, proxies.get("no", "")):
        return None
    address = proxies[scheme]
    with suppress(ValueError):
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.host and proxy.scheme in {"http", "https", "socks5", "socks5h"}:
            return proxy
    raise BadProxy(f"{scheme.upper()}_PROXY must be an http://, https:// or socks5:// address.")


def _is_exempt(url: URL, no_proxy: str) -> bool:
    """`proxy_bypass` knows plain names only, and no networks, wildcards, brackets or schemes."""
    if not url.host:
        return True
    names = str(url.host_subcomponent), f"{url.host_subcomponent}:{url.port}"
    for written in no_proxy.lower().split(","):
        entry = written.strip().removeprefix(f"{url.scheme}://").rstrip("/")
        if entry in names or (entry[:1] == "*" and any(n.endswith(entry[1:]) for n in names)):
            return True
        with suppress(ValueError):
            if ip_address(url.host) in ip_network(entry, strict=False):
                return True
    return bool(proxy_bypass(f"{url.host}:{url.port}"))


@cache
def _certificates(*, trust_env: bool) -> ssl.SSLContext:
    """Loading them is nearly all the cost of a new client."""
    return httpx2.create_ssl_context(trust_env=trust_env)
