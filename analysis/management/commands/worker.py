import asyncio
import logging
import signal
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from analysis.studies import control, plan_files
from analysis.studies.database import prepare_database
from analysis.studies.errors import CannotRun
from analysis.studies.run import GAMES_AT_ONCE, MOST_GAMES_AT_ONCE
from participants import housekeeping
from scenarios.files.text import BadFile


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
        parser.add_argument(
            "--plan",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="a plan whose Python this worker may run; may be repeated",
        )

    def handle(self, *args: Any, at_once: int, plan: list[Path], **options: Any) -> None:
        if not control.has_workers():
            raise CommandError(
                "Workers need PostgreSQL in DATABASE_URL. "
                "On SQLite, `rogue study run` plays the study itself."
            )
        if not 1 <= at_once <= MOST_GAMES_AT_ONCE:
            raise CommandError(f"--at-once is from 1 to {MOST_GAMES_AT_ONCE}.")
        prepare_database()
        logging.getLogger("procrastinate").setLevel(logging.WARNING)
        with ExitStack() as plans, housekeeping.running():
            try:
                for path in plan:
                    plans.enter_context(plan_files.given(path.expanduser()))
            except (CannotRun, BadFile) as error:
                raise CommandError(str(error)) from None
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
        await worker.work(at_once, stop)

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
