"""The real site on a loopback port, inside the test process.

`settings` and the test database apply to it. For a process of its own, see `rogue_up.py`.
"""

import asyncio
import threading
from concurrent.futures import Future
from dataclasses import dataclass

import pytest
from asgiref.sync import sync_to_async


@dataclass
class Site:
    port: int
    loop: asyncio.AbstractEventLoop

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def ws_url(self):
        return f"ws://127.0.0.1:{self.port}"

    def run(self, coroutine, timeout=30):
        """Run a coroutine on the server's loop, where the games live, and wait for its result."""
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(timeout)


@pytest.fixture(scope="session")
def _daphne(django_db_setup):
    # Importing Daphne installs Twisted's reactor, which most tests can do without.
    from rogue_site.server import SiteServer

    port = Future()
    server = SiteServer(["127.0.0.1"], 0, on_ready=port.set_result)

    def serve():
        try:
            server.serve()
        except Exception as error:
            port.set_exception(error)

    thread = threading.Thread(target=serve, name="daphne", daemon=True)

    def started():
        # The game clock reads the database at once, so this waits until a test has opened it.
        if thread.ident is None:
            thread.start()
        return server, Site(port.result(30), server.loop)

    yield started
    if thread.is_alive():
        server.request_stop()
        thread.join(15)


@pytest.fixture
def site(transactional_db, _daphne):
    from games.live import clock

    async def start_clock():
        clock.ensure_running()

    server, site = _daphne()
    site.run(start_clock())
    yield site
    site.run(server.drop_work())
    # Cancelled work may still be in the one database thread, and would deadlock with the flush.
    site.run(sync_to_async(lambda: None)())
