"""Saves, starts and pauses studies. Each is one transaction under the study's row lock."""

import secrets
from collections.abc import Iterable
from enum import StrEnum

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from analysis.judges.judging import failed
from analysis.judges.rubrics import rubrics_for
from analysis.records.labels import Label
from analysis.studies import defined_models, own_measures, registration
from analysis.studies.checking import checked
from analysis.studies.design import Design, Place, schedule
from analysis.studies.errors import CannotRun
from analysis.studies.models import IMPORTED, Study, StudyStatus
from analysis.studies.plan_file import faults_in, read_plan
from games import record
from games.models import Status, Turn
from providers.clients import route_to
from providers.errors import ProviderError
from scenarios.digests import digest_of
from scenarios.files.text import TextFile

BY_HAND = "It was paused by hand."
NOT_PLAYED = "No model made a move in any of its games: every reply was refused or unusable."


class Venue(StrEnum):
    """Who plays a study."""

    COMMAND = "command"
    SITE = "site"
    WORKERS = "workers"
    # The site plays each game when its person comes.
    PEOPLE = "people"


class NeedsAmendment(CannotRun):
    def __init__(self, study: Study, changes: list[str]) -> None:
        self.changes = changes
        lines = "".join(f"\n  {change}" for change in changes)
        super().__init__(
            f"“{study}” was pre-registered on {study.frozen_at:%Y-%m-%d}, and differs now:{lines}"
        )


def has_workers() -> bool:
    return connection.vendor == "postgresql"


def examine(file: TextFile) -> tuple[Design, Study]:
    """The design as it would be run, and its study, which is unsaved if it is new."""
    plan = read_plan(file)
    study = Study.objects.filter(name=plan.name).first() or Study(name=plan.name)
    # A draft pins nothing, but only the command line could give it its files again.
    pinned = (
        study.snapshot
        if study.frozen_at
        else {key: study.snapshot.get(key) for key in ("files", "measures")}
    )
    with faults_in(file):
        return checked(plan, pinned), study


def changes_to(study: Study, design: Design) -> list[str]:
    # An imported study was played with another site's models, prompts and codes.
    if not study.snapshot or study.runner == IMPORTED:
        return []
    return registration.changes(study.snapshot, registration.snapshot_of(design))


@transaction.atomic
def save(file: TextFile, amendment: str = "") -> Study:
    """Store a plan. After the pre-registration, any change needs the reason for an amendment."""
    Study.objects.select_for_update(no_key=True).get_or_create(name=read_plan(file).name)
    design, study = examine(file)
    design.save_rubrics()
    snapshot = registration.snapshot_of(design)
    changes = registration.changes(study.snapshot, snapshot) if study.snapshot else []
    if changes and study.frozen_at:
        _amend(study, design, changes, amendment.strip())
        study.amendments.create(
            reason=amendment.strip(),
            changes=changes,
            games_before=study.games.filter(pilot=False).count(),
            snapshot=snapshot,
            digest=digest_of(snapshot),
        )
    elif changes and _outdates_pilot(study.snapshot, snapshot):
        _set_pilot_aside(study)
    if own_measures.hashes(snapshot) - own_measures.hashes(study.snapshot):
        study.games.update(done=False)  # The next run measures them, and plays none again.
    if changes and study.status != StudyStatus.DRAFT:
        study.status, study.paused_because = StudyStatus.PAUSED, "Its plan was changed."
    if changes and study.plan.people:
        study.enrolments.keep_codes()
    for model in design.models.values():
        defined_models.store(model)
    study.source, study.snapshot = file.text, snapshot
    study.save()
    return study


@transaction.atomic
def start(file: TextFile, venue: Venue, *, pilot: int = 0, amendment: str = "") -> Study:
    """Start or resume. Whoever was playing the study notices, and gives way."""
    plan = read_plan(file)
    if plan.people and Study.objects.filter(name=plan.name, runner=IMPORTED).exists():
        # An export holds neither its participants nor its completion code.
        raise CannotRun(
            f"“{plan.name}” was imported, and takes no people here. Give the plan a new name."
        )
    study = save(file, amendment)
    if not 0 <= pilot <= study.plan.games:
        raise CannotRun(f"A pilot of this study has 1 to {study.plan.games} games a condition.")
    if study.plan.people:
        venue = Venue.PEOPLE
    if venue != Venue.WORKERS:
        check_reach(design_of(study), embedded=venue == Venue.SITE)
    now = timezone.now()
    if pilot and pilot != study.pilot and study.plan.series > 1:
        _set_pilot_aside(study)  # A series cannot be made longer.
    if not (pilot or study.frozen_at):
        study.registered, study.digest = study.snapshot, digest_of(study.snapshot)
        study.frozen_at = now
    study.status, study.paused_because, study.pilot = StudyStatus.RUNNING, "", pilot
    study.runner, study.started_at, study.seen_at = f"{venue}:{secrets.token_hex(8)}", now, None
    study.save()
    if venue == Venue.WORKERS:
        # Procrastinate is installed on PostgreSQL only.
        from analysis.studies import job_queue

        job_queue.queue(study, pending(study))
    finish_if_whole(study)
    study.refresh_from_db()
    return study


def unscored(study: Study, design: Design) -> QuerySet[Label]:
    """The latest run's items on which its judge failed, once they can be asked again."""
    is_playing = study.status == StudyStatus.RUNNING and not study.plan.people
    if not design.judge or is_playing or study.runner == IMPORTED:
        return Label.objects.none()
    labels = Label.objects.filter(
        session__in=study.sessions(pilot=bool(study.pilot)),
        rubric__in=rubrics_for(study.plan.game, design.rubric_pins),
        model=design.judge,
    )
    return failed(labels)


@transaction.atomic
def retry_unscored(file: TextFile, venue: Venue) -> int:
    """Reopen their games, which a run then judges within the budget. Returns how many items."""
    study = save(file)
    labels = unscored(study, design_of(study))
    study.games.filter(session__in=labels.values("session")).update(done=False)
    count = labels.count()
    labels.delete()
    # The site judges people's games by itself, and a pause is not ours to lift.
    if count and not study.plan.people and study.status != StudyStatus.PAUSED:
        start(file, venue, pilot=study.pilot)
    return count


def pause(study: Study, because: str = BY_HAND) -> None:
    """Calls that are under way are finished and kept. No other is made."""
    still_running(study).update(status=StudyStatus.PAUSED, paused_because=because)


def close(study: Study) -> None:
    """Take no more people. Those who are playing finish, and their games are judged."""
    begun = Study.objects.filter(pk=study.pk, frozen_at__isnull=False)
    begun.update(status=StudyStatus.FINISHED, paused_because="")


def still_running(study: Study) -> QuerySet[Study]:
    """The study's row, for as long as this run of it is the one that should go on."""
    return Study.objects.filter(pk=study.pk, runner=study.runner, status=StudyStatus.RUNNING)


def design_of(study: Study) -> Design:
    return Design.of(study.plan, study.snapshot)


def check_reach(design: Design, *, embedded: bool = True) -> None:
    """Whether this process has every key and agent, and if asked, the embedded model up."""
    defined_models.load_agents(design.plan, design.models, design.files)
    if not design.plan.people:  # The site plays those, and `rogue measure` counts them.
        own_measures.require_code(design)
    for model in design.models.values():
        try:
            if embedded or not model.is_embedded:
                route_to(model)
        except ProviderError as error:
            raise CannotRun(f"{model} cannot be called from here. {error}") from None


def pending(study: Study, pilot: int | None = None) -> list[Place]:
    """What is left of the latest run, in order."""
    pilot, series = study.pilot if pilot is None else pilot, study.plan.series
    done: dict[tuple[str, int], bool] = {}
    games: Iterable[tuple[str, int | None, bool]]
    games = study.games.filter(pilot=bool(pilot)).values_list("condition", "index", "done")
    if study.plan.people:
        games = study.enrolments.holding_a_place(bool(pilot)).values_list(
            "session__study_game__condition", "place", "session__study_game__done"
        )
    for condition, index, is_done in games:
        assert index is not None
        key = condition, index - index % series
        done[key] = is_done and done.get(key, True)
    return [place for place in schedule(study.plan, pilot) if not done.get(place[:2])]


def finish_if_whole(study: Study) -> None:
    if pending(study):
        return
    status, because = StudyStatus.FINISHED, ""
    if not study.frozen_at:
        status = StudyStatus.DRAFT
    elif study.pilot and pending(study, pilot=0):
        status, because = StudyStatus.PAUSED, "A pilot was played in the meantime."
    if no_model_played(study):
        status, because = StudyStatus.PAUSED, NOT_PLAYED
    still_running(study).update(status=status, paused_because=because)


def no_model_played(study: Study) -> bool:
    """Whether the latest run has games of models alone, and not one move that a model made."""
    sessions = study.sessions(pilot=bool(study.pilot))
    moves = Turn.objects.filter(session__in=sessions, call__isnull=False, fallback="")
    return not study.plan.people and sessions.exists() and not moves.exists()


def _amend(study: Study, design: Design, changes: list[str], reason: str) -> None:
    old, new = study.plan, design.plan
    if (old.game, old.series) != (new.game, new.series):
        raise CannotRun(
            f"“{study}” has begun, so its game and series cannot change. Give the plan a new name."
        )
    if bool(old.people) != bool(new.people):
        raise CannotRun(f"“{study}” has begun, so people cannot be added to it or taken out.")
    if not reason:
        raise NeedsAmendment(study, changes)
    if old.judge != new.judge or design_of(study).rubric_pins != design.rubric_pins:
        study.games.update(done=False)


def _outdates_pilot(old: registration.Snapshot, new: registration.Snapshot) -> bool:
    changes = registration.changes(*map(registration.without_measures, (old, new)))
    return any(not change.startswith("budget:") for change in changes)


def _set_pilot_aside(study: Study) -> None:
    """Games of an earlier draft stay in the database, and leave the study's pilot."""
    for session in study.sessions(pilot=True).filter(status=Status.PLAYING).select_for_update():
        record.end(session, Status.ABANDONED, "stopped")
    study.games.filter(pilot=True).delete()
