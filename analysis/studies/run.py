"""One process's part in a study: its games and their judge, within its budget."""

import logging
import math
import time
from collections import Counter
from functools import partial

from channels.db import database_sync_to_async as in_database
from django.db import transaction
from django.db.models.functions import Now

from analysis.judges.judging import judge
from analysis.studies import control, dealing, own_measures
from analysis.studies.design import Design, Place
from analysis.studies.errors import CannotRun
from analysis.studies.manipulation import ThinkingCheck
from analysis.studies.models import Study, StudyGame, StudyStatus
from analysis.studies.runner import Backlog, Runner
from analysis.studies.spending import Purse
from games import stalls
from games.live import model_seat
from games.models import SeriesGame
from games.record import Job, Move
from games.rules.failures import Failure
from providers import outage
from providers.errors import ProviderError
from providers.models import LanguageModel, ModelCall
from providers.options import CallOptions

# A model whose moves fail so often, one after another, is not playing.
FAILURES_IN_A_ROW = 10
# How often to look whether the snapshot has gone stale.
LOOK_SECONDS = 5.0
GAMES_AT_ONCE = 8
MOST_GAMES_AT_ONCE = 500

logger = logging.getLogger(__name__)


class Run(Runner[Place]):
    def __init__(self, study: Study, design: Design) -> None:
        super().__init__()
        self.study, self.design = study, design
        self._purse = Purse(study, self.pause)
        self._failures: Counter[int] = Counter()
        self._thinking = ThinkingCheck()
        self._verified_at = -math.inf

    async def attempt(self, place: Place) -> None:
        """Play a game or a series and have it judged. If the study halts, the rest waits."""
        await self._verify()
        while not self.is_halted and (game := await in_database(self._take)(place)):
            if not await self.play_out(game.session_id):
                return
            if self.design.judge:
                options = CallOptions(budget=self._purse)
                await judge(game.session_id, self.design.judge, self.design.rubric_pins, options)
            await own_measures.measure_game(self.design, game.session_id)
            await in_database(self._close)(game)
            if place.length == 1:
                return

    async def give_up(self, place: Place, error: Exception) -> None:
        if isinstance(error, CannotRun):
            await self.pause(str(error))
        elif isinstance(error, ProviderError):
            await self.pause(f"The judge, {self.design.judge}, cannot go on. {error}")
        else:
            logger.error("%s cannot go on with %s", self.study, place, exc_info=error)
            await self.pause(f"A game of “{place.condition}” failed: {error!r:.300}")

    async def pause(self, because: str) -> None:
        if not self.is_halted:
            self.halt()
            await outage.outlast(partial(in_database(control.pause), self.study, because))

    async def finish(self) -> None:
        """Once this process has no more to play."""
        if because := self._thinking.at_the_end():
            await self.pause(because)
        await outage.outlast(partial(in_database(control.finish_if_whole), self.study))

    def halt(self) -> None:
        """Make no more calls in this process."""
        self._purse.is_closed = True
        super().halt()

    async def tick(self) -> None:
        if not await in_database(control.still_running(self.study).update)(seen_at=Now()):
            self.halt()
        await super().tick()

    async def choose(self, job: Job, model: LanguageModel) -> Move | None:
        move = await model_seat.choose(job, model, self._purse)
        if move.failure == Failure.DOWN:
            if stalls.next_wait(job, move) and not self.is_halted:
                return move
            await self._pause_for(move, f"{model} gives no replies")
            return None
        self._failures[model.pk] = self._failures[model.pk] + 1 if move.failure else 0
        if self._failures[model.pk] >= FAILURES_IN_A_ROW:
            await self._pause_for(move, f"{model} failed {FAILURES_IN_A_ROW} moves in a row")
        if because := await outage.outlast(partial(self._thinking.after, job, model, move)):
            await self.pause(because)
        # Even the last is stored: resuming must not ask a model that refused again.
        return move

    async def _pause_for(self, move: Move, what: str) -> None:
        if not self.is_halted:
            said = await in_database(_error_of)(move)
            await self.pause(f"{what} ({move.fallback.replace('_', ' ')}). {said}")

    async def _verify(self) -> None:
        if time.monotonic() - self._verified_at > LOOK_SECONDS:
            self._verified_at = time.monotonic()
            await in_database(check_unchanged)(self.study)

    @transaction.atomic
    def _take(self, place: Place) -> StudyGame | None:
        """The place's first unfinished game, after beginning it if nobody has."""
        if not control.still_running(self.study).select_for_update(no_key=True).exists():
            return None
        indexes = range(place.first, place.first + place.length)
        games = self.study.games.filter(pilot=place.pilot, condition=place.condition)
        if begun := list(games.filter(index__in=indexes).order_by("index")):
            return next((game for game in begun if not game.done), None)
        return StudyGame.objects.create(
            study=self.study,
            session=dealing.begin(self.design, place),
            condition=place.condition,
            factors=self.design.plan.condition_named[place.condition].factors,
            pilot=place.pilot,
            index=place.first,
        )

    @transaction.atomic
    def _close(self, game: StudyGame) -> None:
        """Mark a game done, and enter the one that its series began when it ended."""
        StudyGame.objects.filter(pk=game.pk).update(done=True)
        if self.design.plan.series == 1:
            return
        last = SeriesGame.objects.get(session=game.session_id)
        following = last.series.games.filter(index=last.index + 1, session__study_game=None)
        alike = {name: getattr(game, name) for name in ("study", "condition", "factors", "pilot")}
        for new in following:
            StudyGame.objects.create(session=new.session, index=game.index + 1, **alike)


async def play_here(study: Study, at_once: int | None = None) -> None:
    """Play what is left in this process, until it is finished or paused."""
    try:
        run = Run(study, await in_database(control.design_of)(study))
    except CannotRun as error:
        await in_database(control.pause)(study, str(error))
        return
    places = await in_database(control.pending)(study)
    await run.play_all(places, at_once or games_at_once(run.design))
    await run.finish()


def _started_in_the_admin() -> dict[str, Study]:
    if control.has_workers():
        return {}
    ours = Study.objects.filter(status=StudyStatus.RUNNING, runner__startswith=control.Venue.SITE)
    return {study.runner: study for study in ours}


BACKLOG = Backlog(_started_in_the_admin, play_here)


def games_at_once(design: Design) -> int:
    """Twice the endpoints' places, so that a call is always ready to take one."""
    endpoints = {model.endpoint for pool in design.pools for model in pool}
    if any(endpoint.is_embedded for endpoint in endpoints):
        return 1  # Its cache holds the prompts of one game.
    places = sum(endpoint.calls_at_once or 0 for endpoint in endpoints)
    return min(2 * places or GAMES_AT_ONCE, MOST_GAMES_AT_ONCE)


def check_unchanged(study: Study) -> None:
    if changes := control.changes_to(study, control.design_of(study)):
        raise CannotRun(f"Something that it rests on changed while it ran. {' '.join(changes)}")


def _error_of(move: Move) -> str:
    call = ModelCall.objects.filter(pk=move.call_id).first() if move.call_id else None
    return call.error if call else ""
