"""Plays the branches that wait, one turn's at a time and the earliest first."""

import logging
from typing import NamedTuple
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.db.models import QuerySet

from analysis.branches.copying import waiting
from analysis.studies.runner import STOPPED, Backlog, Runner, abandon
from games import stalls
from games.models import Seat, Session, Status, Task
from games.record import Job, Move
from providers import caps
from providers.models import LanguageModel

AT_ONCE = 4
BROKEN_IN_A_ROW = 3

logger = logging.getLogger(__name__)


class Fork(NamedTuple):
    """A game's turn that has branches."""

    game: UUID
    at: int

    @property
    def branches(self) -> QuerySet[Session]:
        found = Session.objects.filter(branch_of=self.game, branched_at=self.at)
        return found.order_by("created_at", "pk")

    @property
    def unfinished(self) -> QuerySet[Session]:
        return self.branches.filter(status=Status.PLAYING)

    def uses_embedded(self) -> bool:
        seats = Seat.objects.filter(session__in=self.unfinished)
        return seats.filter(model__endpoint__is_embedded=True).exists()

    def hold_up(self) -> str:
        """Why its branches are not moving, or "" if they are."""
        owners = (session.ledger_key for session in self.unfinished[:AT_ONCE])
        if held := next(filter(None, map(caps.holding_back, owners)), None):
            return f"Waiting. {held}"
        if stalls.stalled().filter(session__in=self.unfinished).exists():
            return "Waiting: a model gives no replies. It will be asked again."
        return ""

    def stop(self) -> None:
        abandon(self.branches)


async def play_here(fork: Fork) -> None:
    places = await in_database(lambda: list(fork.unfinished.values_list("pk", flat=True)))()
    await _Run(fork).play_all(places, 1 if await in_database(fork.uses_embedded)() else AT_ONCE)


def _next_up() -> dict[str, Fork]:
    # By way of their tasks, or an idle site would read every stored game once a second.
    found = waiting().filter(pk__in=Task.objects.values("session"))
    first = found.order_by("created_at").values_list("branch_of", "branched_at").first()
    return {"branches": Fork(first[0], first[1] or 0)} if first and first[0] else {}


BACKLOG = Backlog(_next_up, play_here)


class _Run(Runner[UUID]):
    def __init__(self, fork: Fork) -> None:
        super().__init__()
        self._fork = fork
        self._broken = 0

    async def attempt(self, place: UUID) -> None:
        await self.play_out(place)
        broke_off = self._fork.branches.filter(pk=place, status=Status.ABANDONED)
        has_broken = await in_database(broke_off.exclude(outcome=STOPPED).exists)()
        self._broken = self._broken + 1 if has_broken else 0
        if self._broken >= BROKEN_IN_A_ROW:
            await in_database(self._fork.stop)()

    async def give_up(self, place: UUID, error: Exception) -> None:
        logger.error("The branch %s cannot go on", place, exc_info=error)
        await in_database(self._fork.stop)()

    async def tick(self) -> None:
        # A call can wait at a cap for hours after `choose` has seen its consent.
        if await in_database(self._fork.unfinished.filter(consented=False).exists)():
            await in_database(self._fork.stop)()
            await self._renew()
            self.halt()
        await super().tick()

    async def choose(self, job: Job, model: LanguageModel) -> Move | None:
        if job.task.session.consented:
            return await super().choose(job, model)
        # Its person has withdrawn, so their words go to no model again.
        await in_database(self._fork.stop)()
        return None
