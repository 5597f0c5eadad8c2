import asyncio
import gc
import logging
import signal
import time
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any

from channels.db import database_sync_to_async as in_database
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, close_old_connections, connections

from analysis.studies import control, own_measures, plan_files, registration, shipped
from analysis.studies.control import Venue
from analysis.studies.database import prepare_database, quick_commits
from analysis.studies.design import Design
from analysis.studies.errors import CannotRun, unknown
from analysis.studies.forecast import Forecast
from analysis.studies.models import Study, StudyStatus
from analysis.studies.plan_file import read_plan
from analysis.studies.progress import Progress
from analysis.studies.run import MOST_GAMES_AT_ONCE, play_here
from providers.embedded import server as embedded
from providers.embedded.names import model_name
from providers.embedded.store import model_file
from scenarios.files.text import BadFile, TextFile

REFRESH_SECONDS = 1.0
# Between lines, where the output is a log and not a terminal.
LOG_SECONDS = 10.0
NO_DATABASE = "The database does not answer. The study goes on when it does."


class Command(BaseCommand):
    help = "Check, run and report on studies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        check = actions.add_parser("check", help="show a plan's design, cost and power")
        run = actions.add_parser("run", help="start a study, or resume it")
        for action in (check, run):
            action.add_argument(
                "file", metavar="FILE", help="a plan, or the name of a stored or shipped study"
            )
            action.add_argument(
                "--pilot", type=_count, default=0, metavar="N", help="N games a condition, apart"
            )
        run.add_argument("--amend", default="", metavar="REASON", help="why the study changed")
        run.add_argument("--here", action="store_true", help="on PostgreSQL, use no workers")
        run.add_argument("--at-once", type=_count, metavar="N", help="games to play side by side")
        report = actions.add_parser("report", help="write a study's report")
        report.add_argument(
            "name", metavar="NAME", help="a study, or its plan, whose measures are then run first"
        )
        report.add_argument("--format", choices=["html", "json"], default="html")
        report.add_argument("--out", type=Path, metavar="PATH")
        report.add_argument("--pilot", action="store_true", help="report on the pilot")
        report.add_argument("--judge", default="", metavar="MODEL", help="count its verdicts")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        try:
            prepare_database()
            # The pool would report each of its tries to connect.
            logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
            with ExitStack() as self._given:
                getattr(self, f"_{action}")(**options)
        except control.NeedsAmendment as error:
            advice = 'Undo that, or run again with --amend "the reason". The report will show it.'
            raise CommandError(f"{error}\n{advice}") from None
        except (CannotRun, BadFile, embedded.EmbeddedUnavailable, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from None
        except OperationalError as error:
            raise CommandError(f"The database does not answer: {error}") from None
        except KeyboardInterrupt:
            raise CommandError("Interrupted. Nothing is lost.", returncode=130) from None

    def _read(self, name: str) -> TextFile:
        file = self._given.enter_context(_plan_file(name))
        for warning in file.warnings:
            self._row("Note", [warning])
        return file

    def _check(self, file: str, pilot: int, **options: Any) -> None:
        design, study = control.examine(self._read(file))
        self._describe(design, pilot)
        try:
            control.check_reach(design, embedded=False)
        except CannotRun as error:
            self._row("Note", [str(error)])
        if study.frozen_at:
            self._row("Registered", [f"{study.frozen_at:%Y-%m-%d}, SHA-256 {study.digest}"])
            self._row("Changed", control.changes_to(study, design))

    def _run(
        self, file: str, pilot: int, amend: str, here: bool, at_once: int | None, **options: Any
    ) -> None:
        if at_once and at_once > MOST_GAMES_AT_ONCE:
            raise CannotRun(f"--at-once is at most {MOST_GAMES_AT_ONCE}.")
        plan_file = self._read(file)
        venue = Venue.WORKERS if control.has_workers() and not here else Venue.COMMAND
        design, _ = control.examine(plan_file)
        self._describe(design, pilot)
        serves = venue == Venue.COMMAND and any(m.is_embedded for m in design.models.values())
        if serves and not design.plan.people:
            model_file(model_name())  # The snapshot holds its hash, so it must be here first.
        # Hashing a model's file takes longer than a transaction may stand idle.
        registration.snapshot_of(design)
        study = control.start(plan_file, venue, pilot=pilot, amendment=amend)
        if not pilot:
            self._row("Registered", [f"{study.frozen_at:%Y-%m-%d}, SHA-256 {study.digest}"])
        is_python = any(name.endswith(".py") for name in design.files.used)
        if is_python and venue == Venue.WORKERS and not study.plan.people:
            self._row("Note", ["Only `rogue worker --plan FILE` can play it. Or add --here."])
        self._say("")
        if study.plan.people:
            self._say(f"{Progress.of(study.pk)}. The site plays each game when its person comes.")
            self._say(f"Send people to your site's address, followed by {study.entry_url()}")
            if study.plan.measures:
                self._say(
                    "Give `rogue study report` the plan's file, so that it runs the measures."
                )
            return
        if study.status == StudyStatus.RUNNING:
            close_old_connections()  # This thread's might not outlive a restart of the database.
            try:
                with quick_commits(), ExitStack() as servers:
                    if serves:
                        servers.enter_context(embedded.running())
                        control.check_reach(design)
                    # What is loaded by now stays, so the collector need not keep going over it.
                    gc.freeze()
                    asyncio.run(self._attend(study, venue, at_once))
            except (Exception, KeyboardInterrupt) as error:
                control.pause(study, str(error) or control.BY_HAND)
                raise
        self._conclude(study)

    def _report(
        self, name: str, format: str, out: Path | None, pilot: bool, **options: Any
    ) -> None:
        # Late, since it loads the statistics libraries.
        from analysis.reports.judges import use_judge
        from analysis.reports.writing import write

        is_plan = Path(name).expanduser().is_file() and not Study.objects.filter(name=name)
        name = read_plan(self._read(name)).name if is_plan else name
        if not (study := Study.objects.filter(name=name).first()):
            raise unknown((), "study", name, Study.objects.values_list("name", flat=True))
        if is_plan:
            own_measures.measure_study(study)
        use_judge(study, options["judge"])
        try:
            self._say(str(write(study, format=format, out=out, pilot=pilot)))
        except OSError as error:
            raise CommandError(f"The report cannot be written: {error}") from None

    async def _attend(self, study: Study, venue: Venue, at_once: int | None) -> None:
        loop, asked_to_stop = asyncio.get_running_loop(), asyncio.Event()
        work = asyncio.create_task(
            play_here(study, at_once) if venue == Venue.COMMAND else _while_running(study)
        )

        def stop() -> None:
            if asked_to_stop.is_set():
                work.cancel()
            asked_to_stop.set()

        numbers = (signal.SIGINT, signal.SIGTERM)
        before = [signal.signal(n, lambda *_: loop.call_soon_threadsafe(stop)) for n in numbers]
        try:
            await self._follow(study, work, asked_to_stop)
        finally:
            for number, handler in zip(numbers, before, strict=True):
                signal.signal(number, handler)
            await in_database(connections.close_all)()
        with suppress(asyncio.CancelledError):
            work.result()

    async def _follow(self, study: Study, work: asyncio.Task[None], stop: asyncio.Event) -> None:
        shown, shown_at, is_pausing = "", 0.0, False
        while not work.done():
            try:
                if stop.is_set() and not is_pausing:
                    await in_database(control.pause)(study)
                    is_pausing = True
                    self._say("\nPausing once the calls under way are in. Ctrl-C again drops them.")
                line = str(await in_database(Progress.of)(study.pk))
            except OperationalError:
                line = NO_DATABASE
            is_due = not shown or line == NO_DATABASE or time.monotonic() - shown_at > LOG_SECONDS
            if self.stdout.isatty():
                self._say(f"\r{line}\x1b[K", ending="")
            elif line != shown and is_due:
                shown, shown_at = line, time.monotonic()
                self._say(line)
            await asyncio.wait([work], timeout=REFRESH_SECONDS)
        if self.stdout.isatty():
            self._say("\r\x1b[K", ending="")

    def _conclude(self, begun: Study) -> None:
        progress = Progress.of(begun.pk)
        study = progress.study
        self._say(f"{progress}.")
        if study.runner != begun.runner:
            raise CommandError("The study was started again elsewhere, and goes on there.")
        if control.pending(study) or control.no_model_played(study):
            because = "".join(c for c in study.paused_because if c.isprintable() or c == "\n")
            advice = "The same command resumes it." if control.pending(study) else ""
            raise CommandError(f"Paused. {because}\n{advice}".strip())
        self._say(f"Next: rogue study report {study}{' --pilot' if study.pilot else ''}")

    def _describe(self, design: Design, pilot: int) -> None:
        plan = design.plan
        self._row("Pilot of" if pilot else "Study", [f"{plan.name}: {plan.title}".strip(": ")])
        for heading, lines in Forecast.of(design, pilot).rows():
            self._row(heading, lines)

    def _row(self, heading: str, lines: list[str]) -> None:
        for at, line in enumerate(lines):
            self._say(f"{'' if at else heading:<12}{''.join(filter(str.isprintable, line))}")

    def _say(self, text: str, ending: str = "\n") -> None:
        with suppress(OSError):  # The terminal may be gone.
            self.stdout.write(text, ending=ending)
            self.stdout.flush()


async def _while_running(study: Study) -> None:
    while True:
        await asyncio.sleep(REFRESH_SECONDS)
        with suppress(OperationalError):
            if not await in_database(control.still_running(study).exists)():
                return


def _plan_file(name: str) -> AbstractContextManager[TextFile]:
    path = Path(name).expanduser()
    if not path.is_file():
        if study := Study.objects.filter(name=name).first():
            return nullcontext(TextFile(name, study.source))
        path = shipped.plans().get(name, path)
    if not path.exists():
        known = {*shipped.plans(), *Study.objects.values_list("name", flat=True)}
        raise unknown((), "file or study", name, known)
    return plan_files.given(path)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
