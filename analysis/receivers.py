"""What the research tables do when a person plays in a study, downloads or deletes."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from analysis.playtests.models import Playtest, PlaytestGame
from analysis.studies.models import Enrolment, StudyGame
from analysis.studies.people import leaving, losses
from games.live import clock
from games.models import Origin
from games.record import Job, Move
from games.signals import seat_leaving
from participants import signals
from providers.models import LanguageModel
from scenarios.models import ScenarioVersion


def connect() -> None:
    clock.choosers[Origin.ENROLLED] = _choose
    signals.withdrawing.connect(losses.note_withdrawal)
    signals.erasing_games.connect(_let_games_go)
    signals.erasing_cases.connect(_let_cases_go)
    signals.collecting.connect(_studies_of)
    signals.forgetting.connect(leaving.forget)
    signals.expiring.connect(leaving.expire)
    seat_leaving.connect(leaving.note_leaving)


async def _choose(job: Job, model: LanguageModel) -> Move | None:
    # Late, or every command would load all that plays a study.
    from analysis.studies.people import budget

    return await budget.choose(job, model)


def _let_games_go(sessions: list[UUID], expired: bool, **signal: Any) -> None:
    """These rows protect a game from every other kind of deletion."""
    losses.note_erasure(sessions)
    leaving.keep_pay(sessions, expired)
    StudyGame.objects.filter(session__in=sessions).delete()
    PlaytestGame.objects.filter(session__in=sessions).delete()


def _let_cases_go(versions: QuerySet[ScenarioVersion], **signal: Any) -> None:
    Playtest.objects.filter(version__in=versions).delete()


def _studies_of(visitor: str, **signal: Any) -> dict[str, Any]:
    enrolments = Enrolment.objects.filter(visitor=visitor)
    return {
        "studies": [
            {
                "game": each.session_id,
                "participant_id": each.participant,
                "completion_code": each.completion_code,
                "standing": each.standing,
                "seconds_waited": round(each.waited),
                "answers": list(each.answers.values("stage", "wording", "answer", "passed")),
            }
            for each in enrolments.select_related("study", "session")
        ]
    }
