"""What only this process knows. Add these up over the processes of a site."""

import asyncio
import logging
import math
import time
from typing import Any

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from rogue_site.proxy_and_origin import Application

LONGEST_LAG_SECONDS = 5

disable_created_metrics()
registry = CollectorRegistry()
ProcessCollector(registry=registry)

_requests = Histogram(
    "rogue_http_response_seconds",
    "Time until a response begins.",
    ["status"],
    buckets=[0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, math.inf],
    registry=registry,
)
_sockets = Gauge("rogue_sockets_open", "Open websockets.", registry=registry)
_logged = Counter("rogue_log_messages", "Warnings and errors.", ["level"], registry=registry)
_lag = Gauge(
    "rogue_event_loop_lag_seconds", "How long new work waits for its turn.", registry=registry
)


def counted(application: Application) -> Application:
    async def counting(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "websocket":
            # Frames pass untouched, so a game pays nothing for being counted.
            with _sockets.track_inprogress():
                return await application(scope, receive, send)
        began = time.perf_counter()

        async def timed_send(message: Any) -> None:
            if message["type"] == "http.response.start":
                _requests.labels(message["status"]).observe(time.perf_counter() - began)
            await send(message)

        return await application(scope, receive, timed_send)

    return counting


def watch(loop: asyncio.AbstractEventLoop) -> None:
    _lag.set_function(lambda: _lag_of(loop))
    logging.getLogger().addHandler(_LogCounter(logging.WARNING))


def _lag_of(loop: asyncio.AbstractEventLoop) -> float:
    began = time.perf_counter()
    try:
        asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop).result(LONGEST_LAG_SECONDS)
    except TimeoutError:
        return LONGEST_LAG_SECONDS
    return time.perf_counter() - began


class _LogCounter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _logged.labels(record.levelname.lower()).inc()
