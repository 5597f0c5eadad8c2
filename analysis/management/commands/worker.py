import asyncio
import logging
import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.studies import control
from analysis.studies.database import prepare_database
from analysis.studies.run import GAMES_AT_ONCE, MOST_GAMES_AT_ONCE
from participants import housekeeping
from providers.clients import close_clients


class Command(BaseCommand):
    help = "Play studies' games from PostgreSQL, beside any number of other workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--at-once",
            type=int,
            default=GAMES_AT_ONCE,
            metavar="N",
            help=f"games to play side by side; default: {GAMES_AT_ONCE}",
        )

    def handle(self, *args: Any, at_once: int, **options: Any) -> None:
        if not control.has_workers():
            raise CommandError(
                "Workers need PostgreSQL in DATABASE_URL. "
                "On SQLite, `rogue study run` plays the study itself."
            )
        if not 1 <= at_once <= MOST_GAMES_AT_ONCE:
            raise CommandError(f"--at-once is from 1 to {MOST_GAMES_AT_ONCE}.")
        prepare_database()
        logging.getLogger("procrastinate").setLevel(logging.WARNING)
        with housekeeping.running():
            asyncio.run(self._work(at_once))
        self.stdout.write("The worker has stopped.")

    async def _work(self, at_once: int) -> None:
        # Procrastinate is installed on PostgreSQL only.
        from analysis.studies import worker

        loop, stop = asyncio.get_running_loop(), asyncio.Event()

        def begin_stopping() -> None:
            stop.set()
            loop.call_soon(self._say, "Stopping once the calls under way are in.")

        def on_signal(number: int, frame: object) -> None:
            # A second one ends the process at once, and the other workers take over.
            signal.signal(number, signal.SIG_DFL)
            loop.call_soon_threadsafe(begin_stopping)

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, on_signal)
        self._say(f"Ready to play {at_once} games at once. Ctrl-C stops it.")
        try:
            await worker.work(at_once, stop)
        finally:
            await close_clients()

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
