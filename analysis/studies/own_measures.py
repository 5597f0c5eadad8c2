"""A study's own measures: trying them before play, counting each game, and finding them later."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.db.models import QuerySet

from analysis.judges.own_rubrics import kinds_on_record, own_source, pinned_in
from analysis.measures import own
from analysis.measures.catalogue import measures_of
from analysis.measures.measure import Measure
from analysis.records.labels import Label, Rubric
from analysis.records.models import MeasureFile, Measurement
from analysis.records.record import Record, records
from analysis.studies import dry_run, measure_file, rubric_file
from analysis.studies.dealing import Table, trial_table
from analysis.studies.design import Design
from analysis.studies.errors import CannotRun, unknown
from analysis.studies.models import Study
from analysis.studies.plan_file import faults_in
from analysis.studies.plan_files import PlanFiles
from games.models import Session

LATER = "not pre-registered"


def rehearse(design: Design) -> None:
    """On a game of each condition with filler for replies, so that a mistake costs nothing."""
    plan, kinds = design.plan, set[str]()
    rubrics = {rubric.slug: rubric for rubric in design.rubric_rows}
    if len(design.measures) == len(measures_of(plan.game)):
        return
    for name in plan.condition_named:
        table = trial_table(design, name)
        record = next(dry_records(design, table, f"a dry run of “{name}”"))
        for game, _ in dry_run.moments(table):
            kinds |= {form.kind for request in game.open.values() for form in request.forms}
        kinds |= {turn.kind for turn in record.moves}
    for name in plan.rubrics or ():
        if name.endswith(rubric_file.SUFFIX):
            for kind in sorted({*rubrics[rubric_file.slug_of(name)].kinds} - kinds):
                # A dry run takes one path through the rules, and may miss a kind.
                if kind not in (known := kinds | kinds_on_record(plan.game)):
                    with faults_in(design.files.read(name, rubric_file.LOCATION)):
                        raise unknown(("turns",), "kind of turn", kind, known)


def dry_records(design: Design, table: Table, game: str = "a dry run") -> Iterator[Record]:
    for record in dry_run.records(table):
        record.measured = {file.sha256: file.observe(record, game) for file in design.own_files}
        yield record


def items_to_expect(design: Design, table: Table) -> int:
    """About how many items the own rubrics give a judge in one game."""
    sources = [own_source(rubric) for rubric in design.rubric_rows if rubric.game]
    if not sources:
        return 0
    record = next(dry_run.records(table))
    return sum(len(source.items_of(record)) for source in sources)


def measurable(sessions: QuerySet[Session]) -> QuerySet[Session]:
    return sessions.filter(revealed_at__isnull=False) & Session.objects.for_research()


def records_for(
    judged_for: Design | Study, sessions: QuerySet[Session], *, measured: bool = False
) -> Iterator[Record]:
    """The games that may be measured, with the answers of the plan's judge, or the study's."""
    judge, pins = judged_for.judge_name, judged_for.rubric_pins
    return records(measurable(sessions), judge=judge, rubrics=pins, measured=measured)


def measure_games(design: Design, sessions: QuerySet[Session]) -> None:
    """A study that holds the same file keeps its own judge, or its figures would change."""
    studies = Study.objects.filter(pk__in=sessions.order_by().values("study_game__study"))
    for file in design.own_files:
        holders = [study for study in studies if file.sha256 in hashes(study.snapshot)]
        for study in holders:
            _count(file, records_for(study, sessions.filter(study_game__study=study)))
        _count(file, records_for(design, sessions.exclude(study_game__study__in=holders)))


def measure_study(study: Study) -> None:
    """Runs its own files on all its games, for a command line that was given its plan."""
    files = PlanFiles(study.name, study.snapshot)
    if name := min({*files.lacking()} & {*study.plan.measures}, default=""):
        raise CannotRun(
            f"“{name}” is missing, or is not the file that “{study}” holds. Undo that, or amend "
            "the study. Or run `rogue measure`, whose figures are exploratory."
        )
    for file in measure_file.own_files(study.plan, files, study.snapshot):
        _count(file, records_for(study, Session.objects.filter(study_game__study=study)))


def _count(file: measure_file.OwnFile, found: Iterable[Record]) -> None:
    for record in found:
        file.store(record, file.observe(record, f"the game {record.id}"))


def require_code(design: Design) -> None:
    """Raises NotHere, unless this process may run each of the plan's files of measures."""
    for file in design.own_files:
        if not file.functions:
            design.files.module(file.name, measure_file.LOCATION)


async def measure_game(design: Design, session_id: UUID) -> None:
    if not design.own_files:
        return
    require_code(design)
    found = records_for(design, Session.objects.filter(pk=session_id))
    for record in await in_database(lambda: list(found))():
        for file in design.own_files:
            # In a thread of its own, or a slow measure would hold up every game's queries.
            seen = await asyncio.to_thread(file.observe, record, f"the game {record.id}")
            await in_database(file.store)(record, seen)


def of_study(study: Study) -> dict[str, Measure]:
    """The game's measures, the plan's own, and then any that were run on its games afterwards."""
    game = study.plan.game
    first = _pinned(game, study.registered)
    found = first | _pinned(game, study.snapshot)
    if study.registered:
        found = {name: each if name in first else _later(each) for name, each in found.items()}
    found = measures_of(game) | found
    held = {each.file or each.rubric for each in found.values()}
    # An amendment replaced these.
    held |= hashes(study.registered)
    sessions = Session.objects.filter(study_game__study=study)
    if study.frozen_at:  # What was only tried on the pilot is no part of the study.
        sessions = sessions.filter(study_game__pilot=False)
    return joined(found, on_record(game, sessions, study.judge_name, without=held))


def with_registered_rubrics(study: Study, measures: Mapping[str, Measure]) -> dict[str, Measure]:
    """For the declared tests. An amended rubric may count other turns, or another option."""
    first = own.measures_in(study.plan.game, (), pinned_in(study.registered))
    return {**measures, **{each.name: each for each in first}}


def joined(measures: Mapping[str, Measure], later: Iterable[Measure]) -> dict[str, Measure]:
    """A later measure never takes the name of an earlier one."""
    found = dict(measures)
    for each in later:
        name = f"{each.name}_{each.file[:6] or 'later'}" if each.name in found else each.name
        found[name] = replace(_later(each), name=name)
    return found


def on_record(
    game: str, sessions: QuerySet[Session], judge: str = "", without: Iterable[str] = ()
) -> list[Measure]:
    """Of each file and own rubric that was run on these games, the measures of the latest."""
    measured = Measurement.objects.filter(session__in=sessions).values("file")
    files = {f.name: f for f in MeasureFile.objects.filter(pk__in=measured).order_by("created_at")}
    labels = Label.objects.filter(session__in=sessions, rubric__game=game, leased_until=None)
    labels = labels.filter(model__name=judge) if judge else labels
    judged = Rubric.objects.filter(pk__in=labels.values("rubric")).order_by("slug", "version")
    rubrics = {rubric.slug: rubric for rubric in judged}
    read = [
        own.File(name, file.sha256, own.DEFINITIONS.validate_python(file.measures))
        for name, file in files.items()
    ]
    found = own.measures_in(game, read, rubrics.values())
    return [each for each in found if (each.file or each.rubric) not in without]


def hashes(snapshot: Mapping[str, Any]) -> set[str]:
    return {snapshot["files"][name]["sha256"] for name in snapshot.get("measures", {})}


def _pinned(game: str, snapshot: Mapping[str, Any]) -> dict[str, Measure]:
    declared: Mapping[str, Sequence[Any]] = snapshot.get("measures", {})
    files = [
        own.File(name, snapshot["files"][name]["sha256"], own.DEFINITIONS.validate_python(each))
        for name, each in sorted(declared.items())
    ]
    return {each.name: each for each in own.measures_in(game, files, pinned_in(snapshot))}


def _later(measure: Measure) -> Measure:
    return replace(measure, heading=f"{measure.heading} ({LATER})", is_later=True)
