import asyncio
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

from channels.db import database_sync_to_async as in_database
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command
from django.db import transaction

from analysis.playtests import running, text
from analysis.playtests.models import Playtest, PlaytestGame
from analysis.playtests.report import PlaytestReport
from analysis.studies.runner import keep_playing
from games.live import clock
from providers import selection
from providers.embedded import server as embedded
from scenarios.models import Scenario
from scenarios.shipped import load_shipped


class Command(BaseCommand):
    help = "Have a model play cases as they stand in the studio, and report whether they are fair."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="+", metavar="SLUG")
        parser.add_argument(
            "--games",
            type=int,
            default=running.USUAL_GAMES,
            metavar="N",
            help=f"for each case; default: {running.USUAL_GAMES}, at most {running.MOST_GAMES}",
        )
        parser.add_argument(
            "--questions", type=int, metavar="N", help="for each agent; default: the case's own"
        )
        parser.add_argument("--transcripts", action="store_true", help="print the games too")

    def handle(self, *args: Any, slugs: list[str], transcripts: bool, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        load_shipped()
        playtests: list[Playtest] = []
        try:
            with transaction.atomic():
                playtests = [
                    self._playtest(slug, options["games"], options["questions"])
                    for slug in dict.fromkeys(slugs)
                ]
            with embedded.running() if selection.uses_embedded() else nullcontext():
                asyncio.run(self._play(playtests))
        except KeyboardInterrupt:
            _stop(playtests, "It was interrupted.")
        except (running.CannotStart, embedded.EmbeddedUnavailable, ImproperlyConfigured) as error:
            _stop(playtests, "The model did not start.")
            raise CommandError(str(error)) from error
        reports = [PlaytestReport(Playtest.objects.get(pk=each.pk)) for each in playtests]
        for report in reports:
            self._print(text.report_lines(report))
            self._print(text.transcript_lines(report) if transcripts else [])
            self._print([""])
        self._print(text.pooled_lines(reports))
        if any(report.playtest.stopped or not report.played for report in reports):
            raise CommandError("Not every game was played.")

    def _playtest(self, slug: str, games: int, questions: int | None) -> Playtest:
        scenario = Scenario.objects.filter(slug=slug).first()
        if scenario is None:
            known = Scenario.objects.filter(maker="").values_list("slug", flat=True)[:30]
            raise CommandError(f"There is no case “{slug}”. Some that exist: {', '.join(known)}.")
        if playtest := running.under_way(scenario):
            self.stderr.write(f"{slug}: carrying on the playtest that is under way.", str)
            return playtest
        return running.start_playtest(scenario, games, questions=questions)

    async def _play(self, playtests: Sequence[Playtest]) -> None:
        ended = (
            PlaytestGame.objects.filter(playtest__in=playtests)
            .exclude(session__ended_at=None)
            .select_related("session", "playtest__version")
        )
        left = Playtest.objects.under_way().filter(pk__in=[each.pk for each in playtests])
        told: set[int] = set()
        told_hold_up = ""
        clock.spawn(keep_playing(running.BACKLOG))
        try:
            current: Playtest | None = playtests[0]
            while current:
                await asyncio.sleep(clock.TICK_SECONDS)
                current = await in_database(left.order_by("pk").first)()
                for game in await in_database(lambda: list(ended.exclude(pk__in=told)))():
                    told.add(game.pk)
                    where = f"{game.playtest.version}: {game.number}/{game.playtest.length}"
                    self.stderr.write(f"{where} {game.session.outcome}", str)
                hold_up = await in_database(running.hold_up)(current) if current else ""
                if hold_up and hold_up != told_hold_up:
                    self.stderr.write(f"{hold_up} Ctrl-C stops the playtest.", str)
                told_hold_up = hold_up
        finally:
            await clock.stop()

    def _print(self, lines: Iterable[str]) -> None:
        for line in lines:
            # A model's words must not steer the terminal.
            self.stdout.write("".join(c for c in line if c.isprintable() or c == "\n") + "\n")


def _stop(playtests: Sequence[Playtest], reason: str) -> None:
    # The last goes first, or the site could begin a game of the next when one is stopped.
    for playtest in reversed(playtests):
        running.stop(playtest, reason)
