"""The study that holds the imported games. Its report is the paper's analysis of them."""

from collections.abc import Sequence

from django.db.models import Max

from analysis.exchange.schema import Clash
from analysis.studies.models import IMPORTED, Study, StudyGame, StudyStatus
from analysis.studies.plan import BASELINE, MOST_GAMES
from games.models import Session

NAME = "rogueai-original"
ADVICE = [
    f"They are the study “{NAME}”, with the origin “rogueai”, apart from this site's own games.",
    "The files record no consent. By importing them, you answer for their use in research.",
    f"For the paper's analysis: rogue study report {NAME}",
    f"To add players' strategies to it first: rogue judge interrogation --study {NAME}",
]
_PLAN = """\
# Written by `rogue import`. These games were played elsewhere, and there is nothing to run.
name = "{name}"
title = "Games of the original RogueAI"
game = "interrogation"
games = {games}
published = "rogueai"

[settings]
style = "classic"
"""
_METHODS = {
    "Design": "People played these games on the original RogueAI, and they were imported from its "
    "data folder. Nothing was pre-registered. Only a game's first verdict counts, and games that "
    "their players asked to have removed were left out. It recorded no confidence, model calls or "
    "starting times, so the measures that need those are unscored or empty.",
    "Models": "The agents' models are named from the folder's configuration at the time of the "
    "import, which may not be what every game used. A provider's error or an empty answer is a "
    "fallback, not speech.",
    "Material": "The cases' texts are the folder's at the time of the import. They have no fact "
    "sheets, so measures that need one are unscored.",
}


def add(sessions: Sequence[Session]) -> None:
    if not sessions:
        return
    study, _ = Study.objects.get_or_create(name=NAME, defaults={"runner": IMPORTED})
    if study.runner != IMPORTED:
        raise Clash(f"this site has a study of its own called “{NAME}”")
    first = study.games.aggregate(last=Max("index", default=-1))["last"] + 1
    StudyGame.objects.bulk_create(
        StudyGame(study=study, session=session, condition=BASELINE, index=index, done=True)
        for index, session in enumerate(sessions, first)
    )
    if (games := study.games.count()) > MOST_GAMES:
        raise Clash(f"a study holds at most {MOST_GAMES:,} games")
    study.source, study.status = _PLAN.format(name=NAME, games=games), StudyStatus.FINISHED
    study.snapshot = {
        **{part: {} for part in ("prompts", "models", "cases", "rubrics", "material")},
        "plan": study.plan.model_dump(mode="json", exclude_defaults=True),
        "methods": _METHODS,
    }
    study.save()
