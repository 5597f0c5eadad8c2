"""What every connection passes first: who it is from, and whether its page is one of ours."""

from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.http.request import split_domain_port, validate_host

Application = Callable[[Any, Any, Any], Awaitable[None]]
Network = IPv4Network | IPv6Network


def behind(proxies: Sequence[Network], application: Application) -> Application:
    """Take the visitor's address and scheme from the headers, if one of `proxies` sent them."""

    async def forwarded(scope: Any, receive: Any, send: Any) -> None:
        peer = ip_address(scope["client"][0])
        if any(peer in proxy for proxy in proxies):
            # The last entry is the proxy's own word; a visitor can write those before it.
            if address := _last_entry(scope, b"x-forwarded-for"):
                scope["client"] = [address, 0]
            if _last_entry(scope, b"x-forwarded-proto") == "https":
                scope["scheme"] = "https" if scope["type"] == "http" else "wss"
        await application(scope, receive, send)

    return forwarded if proxies else application


def own_pages_only(application: Application) -> Application:
    """Refuse a socket that another site's page opens. Programs name no origin, and pass."""

    async def checked(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "websocket" and _is_foreign(scope):
            await receive()
            await send({"type": "websocket.close"})
        else:
            await application(scope, receive, send)

    return checked


def _is_foreign(scope: Any) -> bool:
    origin, host = _last_entry(scope, b"origin"), _last_entry(scope, b"host")
    scheme = "https" if scope.get("scheme") == "wss" else "http"
    is_our_name = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return not is_our_name or origin not in {"", f"{scheme}://{host}"}


def _last_entry(scope: Any, header: bytes) -> str:
    value = dict(scope["headers"]).get(header, b"")
    return value.decode("latin-1").rpartition(",")[2].strip().lower()
