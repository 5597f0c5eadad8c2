"""Looks after studies with people, in the site's process: drop-outs, judging and the close."""

import asyncio
import logging
from datetime import timedelta
from functools import partial

from channels.db import database_sync_to_async as in_database
from django.db.models import Exists, OuterRef, Q

from analysis.judges.judging import judge
from analysis.studies import control
from analysis.studies.design import Design
from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Study, StudyGame, StudyStatus
from analysis.studies.people import room
from analysis.studies.people.budget import purse_of
from analysis.studies.run import check_unchanged
from analysis.studies.runner import Backlog, keep_playing
from games.models import Holder, Origin, Status, Task, Turn
from games.record import LEASE
from providers.errors import ProviderError
from providers.options import CallOptions
from rogue_common import database_time

LOOK_SECONDS = 3.0
JUDGED_AT_ONCE = 4

logger = logging.getLogger(__name__)


async def attend() -> None:
    """Runs until it is cancelled. Any number of processes may: a label is paid for only once."""
    # After a failure, judging waits until the study is resumed as a new run.
    given_up: set[str] = set()
    judging = Backlog(partial(_look_round, given_up), partial(_judge_ended, given_up=given_up))
    await keep_playing(judging, seconds=LOOK_SECONDS)


def _look_round(given_up: set[str]) -> dict[str, Study]:
    """Returns the studies that have games to judge, by their runs."""
    open_games = StudyGame.objects.filter(study=OuterRef("pk"), done=False)
    unseated = Enrolment.objects.unseated().filter(study=OuterRef("pk"))
    busy = Q(status=StudyStatus.RUNNING) | Exists(open_games) | Exists(unseated)
    studies = list(Study.objects.filter(busy, runner__startswith=control.Venue.PEOPLE))
    for study in studies:
        _time_out_the_idle(study)
        room.let_the_absent_go(study)
        if control.still_running(study).update(seen_at=database_time.now()):
            try:
                check_unchanged(study)
            except CannotRun as error:
                control.pause(study, str(error))
            control.finish_if_whole(study)
    return {s.runner: s for s in studies if s.runner not in given_up and _to_judge(s)}


def _time_out_the_idle(study: Study) -> None:
    """Bring their deadline forward. The clock then ends the game, which frees its place."""
    if study.plan.people is None:
        return
    now = database_time.now()
    since = now - timedelta(minutes=study.plan.people.idle_minutes)
    Task.objects.filter(
        ~Exists(Turn.objects.filter(session=OuterRef("session"), created_at__gt=since)),
        session__study_game__study=study,
        session__timed=False,
        seat__holder=Holder.PERSON,
        seat__model=None,
        due_at__gt=now + LEASE,
    ).update(due_at=now)


def _to_judge(study: Study) -> list[StudyGame]:
    games = study.games.filter(done=False, session__origin=Origin.ENROLLED)
    return list(games.exclude(session__status=Status.PLAYING)[:JUDGED_AT_ONCE])


async def _judge_ended(study: Study, given_up: set[str]) -> None:
    options = CallOptions(budget=purse_of(study))
    try:
        design = await in_database(control.design_of)(study)
        while games := await in_database(_to_judge)(study):
            async with asyncio.TaskGroup() as group:
                for game in games:
                    group.create_task(_close(game, design, options))
    except* (CannotRun, ProviderError) as failed:
        given_up.add(study.runner)
        because = f"Its games cannot be judged. {failed.exceptions[0]}"
        await in_database(control.pause)(study, because)
    except* Exception:
        logger.exception("A game of %s was not judged, and will be tried again", study)


async def _close(game: StudyGame, design: Design, options: CallOptions) -> None:
    if design.judge:
        await judge(game.session_id, design.judge, design.rubric_pins, options)
    await in_database(StudyGame.objects.filter(pk=game.pk).update)(done=True)
