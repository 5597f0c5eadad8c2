"""Deletes what should no longer be kept: people's old games, and expired browser sessions."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator

from django.core.management import call_command
from django.db import connection

from participants import erasing, erasing_again, retention

logger = logging.getLogger(__name__)


@contextlib.contextmanager
def running(every_seconds: float = 60 * 60, erasures_every_seconds: float = 30) -> Iterator[None]:
    stopping = threading.Event()

    def keep_house() -> None:
        due = 0.0
        while True:
            if time.monotonic() >= due:
                due = time.monotonic() + every_seconds
                _do("Expired sessions were not cleared", lambda: call_command("clearsessions"))
                _do("Earlier deletions were not checked", erasing_again.recall)
                _do("Old games were not deleted", retention.enforce)
            _do("A deletion was not completed", erasing.finish_erasures)
            if stopping.wait(min(every_seconds, erasures_every_seconds)):
                return

    thread = threading.Thread(target=keep_house, name="housekeeping", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def _do(failure: str, chore: Callable[[], object]) -> None:
    try:
        chore()
    except Exception as error:
        # The thread must live to try again.
        logger.warning("%s: %s", failure, error)
    finally:
        connection.close()
