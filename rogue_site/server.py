"""Serves the site with Daphne, inside this process."""

import asyncio
import contextlib
import gc
import logging
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

from autobahn.exception import Disconnected
from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop
from daphne.ws_protocol import WebSocketProtocol
from twisted.python.failure import Failure

from analysis.branches import running as branches
from analysis.playtests import running as playtests
from analysis.studies import run as studies
from analysis.studies.people import monitoring
from analysis.studies.runner import keep_playing
from games.live import clock
from providers.clients import close_clients
from rogue_site.asgi import application

# Far above any action, so that an over-long question is refused in words and not by hanging up.
MAX_FRAME_BYTES = 64 * 1024
# Daphne queues without limit both ways, so a client that falls this far behind or ahead is dropped.
MAX_UNSENT_BYTES = 4_000_000
MAX_WAITING_FRAMES = 200
# Each player is a socket, and so is each model call. Many systems start a process with 1,024.
OPEN_FILES = 10_240
# Autobahn rounds its wait of a second down, so it could cut a client off before the reason is read.
CLOSING_SECONDS = 5


class _Socket(WebSocketProtocol):
    maxMessagePayloadSize: int

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MAX_WAITING_FRAMES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def sendData(self, *args: Any, **kwargs: Any) -> None:
        # Twisted has no public measure of what it still holds.
        line: Any = self.transport
        if len(line.dataBuffer) - line.offset + line._tempDataLen < MAX_UNSENT_BYTES:
            super().sendData(*args, **kwargs)
        else:
            self.dropConnection(abort=True)

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:
        # Autobahn holds what we send to the same limit, and a spoken sentence is far larger.
        limit, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            # The application hears of a drop a moment later, and may send until then.
            with contextlib.suppress(Disconnected):
                super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = limit


class SiteServer(Server):
    """Twisted's reactor cannot restart, so a process runs one of these, once."""

    def __init__(self, hosts: Sequence[str], port: int, on_ready: Callable[[int], None]) -> None:
        addresses = [build_endpoint_description_strings(host, port)[0] for host in hosts]
        super().__init__(
            application,
            # Beyond Twisted's default of 50, a crowd that arrives together would wait for retries.
            endpoints=[f"{address}:backlog=1024" for address in addresses],
            signal_handlers=False,
            # Socket paths and the admin link carry tokens, so there is no access log.
            action_logger=None,
            websocket_max_message_size=MAX_FRAME_BYTES,
            websocket_max_frame_size=MAX_FRAME_BYTES,
            ready_callable=lambda: twisted_loop.call_soon(self._begin),
            server_name="rogue",
        )
        self.loop: asyncio.AbstractEventLoop = twisted_loop
        self._on_ready = on_ready
        self._failure: BaseException | None = None
        self._closing: asyncio.Task[None] | None = None
        logging.getLogger("daphne.server").addFilter(_without_paths)

    def serve(self) -> None:
        """Serve until `request_stop`. Raises OSError if the address cannot be had."""
        _allow_open_files()
        _spare_the_collector()
        self.run()
        if self._failure:
            raise self._failure

    def request_stop(self) -> None:
        """Safe to call from any thread and from a signal handler, any number of times."""
        self.loop.call_soon_threadsafe(self._close_once)

    async def drop_work(self) -> None:
        """Hang up on every client and stop the games in hand; the database has all of them."""
        handlers = []
        for protocol, details in list(self.connections.items()):
            if transport := getattr(protocol, "transport", None):
                transport.loseConnection()
            if handler := details.get("application_instance"):
                handlers.append(handler)
        if handlers:
            _, slow = await asyncio.wait(handlers, timeout=2)
            for handler in slow:
                handler.cancel()
        await clock.stop()

    def listen_error(self, failure: Failure) -> None:
        self._failure = getattr(failure.value, "socketError", failure.value)
        self.stop()

    def _begin(self) -> None:
        self.ws_factory.protocol = _Socket
        self.ws_factory.closeHandshakeTimeout = CLOSING_SECONDS
        try:
            clock.ensure_running()
            clock.spawn(monitoring.attend())
            clock.spawn(keep_playing(studies.BACKLOG, playtests.BACKLOG, branches.BACKLOG))
            self._on_ready(self.listening_addresses[0][1])
        except Exception as error:
            self._failure = error
            self._close_once()

    def _close_once(self) -> None:
        self._closing = self._closing or self.loop.create_task(self._close())

    async def _close(self) -> None:
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.drop_work(), timeout=10)
            await close_clients()
        finally:
            self.stop()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _spare_the_collector() -> None:
    """Every game waits while it runs, and by default it would keep walking all the loaded code."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def _without_paths(record: logging.LogRecord) -> bool:
    """Daphne names the path, token and all, when it warns of a slow connection."""
    record.msg = re.sub(r"\b(path|uri)=[^\s>]+", r"\1=…", record.getMessage())
    record.args = None
    return True
