"""The site's clock plays people's games, and these keep it to their study's budget."""

from collections import defaultdict

from channels.db import database_sync_to_async as in_database

from analysis.studies import control
from analysis.studies.manipulation import ThinkingCheck
from analysis.studies.models import INTERRUPTED, Study
from analysis.studies.spending import Purse
from games import record, stalls
from games.live import announce, model_seat
from games.record import Job, Move
from providers.errors import NEEDS_A_PERSON
from providers.models import LanguageModel

# By run and budget, so that resuming or amending a study opens a new one.
_purses: dict[tuple[str, float | None], Purse] = {}
_thinking: dict[str, ThinkingCheck] = defaultdict(ThinkingCheck)


def purse_of(study: Study) -> Purse:
    async def close(because: str) -> None:
        _purses[key].is_closed = True
        await in_database(control.pause)(study, because)

    if (key := (study.runner, study.plan.budget)) not in _purses:
        _purses[key] = Purse(study, close)
    return _purses[key]


async def choose(job: Job, model: LanguageModel) -> Move | None:
    """A game whose models can no longer answer is ended, and not played on against silence."""
    session_id = job.task.session_id
    studies = Study.objects.defer("snapshot", "registered").filter(games__session=session_id)
    if study := await in_database(studies.first)():
        move = await model_seat.choose(job, model, purse_of(study))
        if because := await _thinking[study.runner].after(job, model, move):
            await in_database(control.pause)(study, because)
        gives_up = stalls.leaves_open(job, move) and not stalls.next_wait(job, move)
        if not gives_up and move.fallback not in NEEDS_A_PERSON:
            return move
        cause = move.fallback.replace("_", " ")
        await in_database(control.pause)(study, f"{model} gives no replies ({cause}).")
    await in_database(record.abandon)(session_id, INTERRUPTED)
    await announce.changed(session_id)
    return None
