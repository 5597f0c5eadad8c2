import asyncio
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command
from django.db.models import Count, QuerySet

from analysis.judges.judging import failed, judge
from analysis.judges.rubrics import UnknownRubric, rubrics_for, source_of, sources_of
from analysis.measures.catalogue import GAMES
from analysis.records.labels import Label, Rubric
from analysis.records.record import records
from analysis.studies.models import Study
from games.models import Origin, Session
from providers.embedded import server as embedded
from providers.errors import ProviderError
from providers.models import LanguageModel
from providers.options import CallOptions
from providers.selection import default_model

MOST_AT_ONCE = 50


class Command(BaseCommand):
    help = "Have a model label finished games. Items that it has already labelled cost nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("game", choices=GAMES)
        add("--study", metavar="NAME", help="only this study's games, its pilots included")
        add("--origin", choices=Origin.values, help="only games of this origin")
        add("--session", type=UUID, action="append", metavar="ID", help="only this game")
        add("--model", metavar="NAME", help="the judge; default: the study's, or the site's model")
        add(
            "--rubric",
            action="append",
            metavar="SLUG[@VERSION]",
            help="default: shipped, and the study's",
        )
        add("--retry-unscored", action="store_true", help="ask again where the judge failed")
        add("--at-once", type=int, default=4, metavar="N", help="games at a time; default: 4")
        add("--dry-run", action="store_true", help="count the items, and ask nothing")

    def handle(self, *args: Any, game: str, at_once: int, **options: Any) -> None:
        if not 1 <= at_once <= MOST_AT_ONCE:
            raise CommandError(f"--at-once takes 1 to {MOST_AT_ONCE}, not {at_once}.")
        call_command("migrate", interactive=False, verbosity=0)
        try:
            study = _named(Study.objects.all(), options["study"], "study")
            self.model = _judge(options["model"], study)
            sessions = _sessions(game, study, options["origin"], options["session"])
            # A report counts only the versions that its study pins.
            usual = [*sources_of(game), *(study.rubric_pins if study else ())]
            rubrics = rubrics_for(game, options["rubric"] or usual)
            self.labels = Label.objects.filter(
                session__in=sessions, rubric__in=rubrics, model=self.model, leased_until=None
            )
            self.retried = failed(self.labels) if options["retry_unscored"] else self.labels.none()
            due = self._due(sessions, rubrics)
            self.stdout.write(
                f"{self.model} has {sum(due.values())} items to label, "
                f"in {len(due)} of {sessions.count()} games."
            )
            if due and not options["dry_run"]:
                self._run(list(due), [*map(str, rubrics)], at_once)
        except (UnknownRubric, ImproperlyConfigured, embedded.EmbeddedUnavailable) as error:
            raise CommandError(str(error)) from error
        self._sum_up(rubrics)

    def _due(self, sessions: QuerySet[Session], rubrics: Sequence[Rubric]) -> dict[UUID, int]:
        kept = self.labels.exclude(pk__in=self.retried).order_by()
        done = dict(kept.values_list("session").annotate(Count("pk")))
        due = {}
        for record in records(sessions):
            sources = (source_of(rubric, record.game) for rubric in rubrics)
            left = sum(len(source.items_of(record)) for source in sources) - done.get(record.id, 0)
            if left > 0:
                due[record.id] = left
        return due

    def _run(self, games: Sequence[UUID], rubrics: Sequence[str], at_once: int) -> None:
        async def work(queue: Iterator[tuple[int, UUID]]) -> None:
            for number, pk in queue:
                await database_sync_to_async(self.retried.filter(session=pk).delete)()
                await judge(pk, self.model, rubrics, CallOptions(can_wait=True))
                self.stderr.write(f"{number}/{len(games)} {pk}", str)

        async def together() -> None:
            queue = enumerate(games, 1)
            async with asyncio.TaskGroup() as group:
                for _ in range(1 if self.model.is_embedded else at_once):
                    group.create_task(work(queue))

        with embedded.running(self.model.model_id) if self.model.is_embedded else nullcontext():
            try:
                asyncio.run(together())
            except* ProviderError as group:
                raise CommandError(f"{group.exceptions[0]} What was judged is kept.") from None
            except* KeyboardInterrupt:
                raise CommandError("Interrupted. What was judged is kept.") from None

    def _sum_up(self, rubrics: Sequence[Rubric]) -> None:
        for rubric in rubrics:
            labels = self.labels.filter(rubric=rubric).order_by("unscored")
            counts = dict(labels.values_list("unscored").annotate(Count("pk")))
            scored = f"{counts.pop('', 0)} scored"
            unscored = [f"{count} unscored ({why})" for why, count in counts.items()]
            self.stdout.write(f"{rubric}: {', '.join([scored, *unscored])}")


def _named(rows: QuerySet[Any], name: str | None, noun: str) -> Any:
    if name is None:
        return None
    if row := rows.filter(name=name).first():
        return row
    known = ", ".join(rows.values_list("name", flat=True)[:30]) or "none"
    raise CommandError(f"There is no {noun} “{name}”. Those that exist: {known}.")


def _judge(name: str | None, study: Study | None) -> LanguageModel:
    if name is None and study and study.plan.judge:
        name = study.model_name(study.plan.judge)
    return (
        _named(LanguageModel.objects.select_related("endpoint"), name, "model") or default_model()
    )


def _sessions(
    game: str, study: Study | None, origin: str | None, ids: Sequence[UUID] | None
) -> QuerySet[Session]:
    revealed = Session.objects.for_research().filter(game=game, revealed_at__isnull=False)
    sessions = revealed.order_by("created_at")
    if study:
        if study.plan.game != game:
            raise CommandError(f"“{study}” is a study of {study.plan.game}, not of {game}.")
        sessions = sessions.filter(study_game__study=study)
    if origin:
        sessions = sessions.filter(origin=origin)
    if ids:
        sessions = sessions.filter(pk__in=ids)
        if missing := set(ids) - set(sessions.values_list("pk", flat=True)):
            raise CommandError(
                f"{min(missing)} is not among the finished games of {game} with consent."
            )
    return sessions
