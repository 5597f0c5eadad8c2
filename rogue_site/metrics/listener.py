"""Answers Prometheus on a port of its own, so that no proxy rule can make the figures public."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from django.db import connection
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from rogue_site.metrics import process, site

_REGISTRIES = {"/metrics": process.registry, "/metrics/site": site.registry}


class _Scrape(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        if self.path not in _REGISTRIES:
            self.send_error(404, f"Try {' or '.join(_REGISTRIES)}")
            return
        with contextlib.closing(connection):
            body = generate_latest(_REGISTRIES[self.path])
        self.send_response(200)
        self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args: Any) -> None:
        pass


@contextlib.contextmanager
def listening(host: str, port: int) -> Iterator[None]:
    class Listener(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    with Listener((host, port), _Scrape) as listener:
        threading.Thread(target=listener.serve_forever, name="metrics", daemon=True).start()
        try:
            yield
        finally:
            listener.shutdown()
