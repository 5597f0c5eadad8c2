"""This machine's address on the local network, and a QR code for the terminal."""

import io
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address

import segno

# Reserved for documentation, so only the default route leads there.
_FAR_AWAY = ("192.0.2.1", 9)
_SIOCGIFADDR = 0x8915
# Bridges to containers and virtual machines, and tunnels: no phone in the room is on these.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "tun", "wg", "tailscale")
_BLACK_ON_WHITE, _PLAIN = "\x1b[30;107m", "\x1b[0m"


def address() -> str | None:
    """A private IPv4 address: that of the default route, or else of any real interface."""
    interfaces = dict(_interfaces())
    for found in (*_routed(), *interfaces):
        is_virtual = interfaces.get(found, "").startswith(_VIRTUAL)
        if found.is_private and not (found.is_loopback or found.is_unspecified or is_virtual):
            return str(found)
    return None


def qr_code(url: str, *, colour: bool) -> list[str]:
    """In colour it scans on any theme. Without, it is drawn for light text on a dark ground."""
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, border=2, compact=True)
    lines = drawn.getvalue().splitlines()
    if not colour:
        return lines
    negative = str.maketrans("█ ▀▄", " █▄▀")
    *whole, half = (line.translate(negative) for line in lines)
    return [f"{_BLACK_ON_WHITE}{line}{_PLAIN}" for line in (*whole, " " * len(half))]


def _routed() -> Iterator[IPv4Address]:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a datagram socket only looks up a route. No packet is sent.
        probe.connect(_FAR_AWAY)
        yield IPv4Address(probe.getsockname()[0])


def _interfaces() -> Iterator[tuple[IPv4Address, str]]:
    """For a hotspot or a router with no way out, where there is no default route."""
    if sys.platform != "linux":
        return
    import fcntl

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in socket.if_nameindex():
            with suppress(OSError):
                reply = fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                yield IPv4Address(reply[20:24]), name
