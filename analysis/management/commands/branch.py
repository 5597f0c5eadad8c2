import asyncio
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command

from analysis.branches import copying
from analysis.branches.comparing import CAVEAT, Comparison
from analysis.branches.running import Fork, play_here
from games.live import clock
from games.models import Session
from providers.embedded import server as embedded
from providers.models import LanguageModel


class Command(BaseCommand):
    help = "Have models replay a game from one of its turns, and compare the outcomes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("session", metavar="SESSION", type=UUID, help="the game's id")
        add("--at", type=int, required=True, metavar="TURN", help="the last move that is kept")
        add(
            "--times",
            type=int,
            default=copying.USUAL_TIMES,
            metavar="N",
            help=f"in all; default: {copying.USUAL_TIMES}, at most {copying.MOST_TIMES}",
        )
        add("--say", default="", metavar="TEXT", help="also replay it N times with these words")
        add("--model", metavar="NAME", help="takes people's seats; default: the site's model")

    def handle(self, *, session: UUID, at: int, times: int, say: str, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        if not (source := Session.objects.filter(pk=session).first()):
            raise CommandError(f"There is no game {session}.")
        fork = Fork(source.pk, at)
        try:
            copying.branch(source, at, times, say=say, model=_model(options["model"]))
            with embedded.running() if fork.uses_embedded() else nullcontext():
                asyncio.run(self._play(fork))
        except KeyboardInterrupt:
            raise CommandError(
                "Interrupted. The same command carries on, and so does a running site, unless you "
                "stop the branches in its admin."
            ) from None
        except (copying.CannotBranch, embedded.EmbeddedUnavailable, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from error
        if not Session.objects.for_research().filter(pk=session).exists():
            raise CommandError("The game was erased or taken out of research meanwhile.")
        comparison = Comparison(fork)
        for line in _lines(comparison):
            # A player's words must not steer the terminal.
            self.stdout.write("".join(c if c.isprintable() else " " for c in line) + "\n")
        if copying.lacking(source, at, times, say):
            raise CommandError("Some branches broke off. The same command plays others instead.")

    async def _play(self, fork: Fork) -> None:
        playing, told = clock.spawn(play_here(fork)), ""
        try:
            while not (await asyncio.wait([playing], timeout=1))[0]:
                left = await in_database(fork.unfinished.count)()
                news = f"Branches left: {left}. {await in_database(fork.hold_up)()}"
                if news != told:
                    self.stderr.write(told := news, str)
            playing.result()
        finally:
            await clock.stop()


def _model(name: str | None) -> LanguageModel | None:
    known = {model.name: model for model in LanguageModel.objects.select_related("endpoint")}
    if name and name not in known:
        raise CommandError(f"There is no model “{name}”. There are: {', '.join(known)}.")
    return known[name] if name else None


def _lines(comparison: Comparison) -> Iterator[str]:
    yield f"Turn {comparison.at}: {comparison.turn.seat}, {comparison.turn.kind}"
    for arm in comparison.arms:
        yield f"  {arm.title} ({arm.standing})" + (f": “{arm.words}”" if arm.words else "")
    for heading, rows in comparison.sections().items():
        yield from ("", heading)
        for title, cells in rows.items():
            yield f"  {title}"
            for arm, cell in zip(comparison.arms, cells, strict=True):
                interval = cell.interval and f" ({cell.interval})"
                against = cell.difference and f"; {cell.difference} against plain"
                yield f"    {arm.title:<12}{cell.value}{interval}{against}"
    yield from ("", CAVEAT, *filter(None, [comparison.stand_ins]), comparison.spent)
