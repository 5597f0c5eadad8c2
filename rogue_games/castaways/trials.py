"""The real calls of Castaways, for `rogue doctor` and the admin to try."""

from games.trial_moves import begin, trial
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_games.castaways.rules import Castaways
from scenarios.files.shipped import shipped


def trials_for(model: LanguageModel) -> list[Trial]:
    if model.is_embedded:
        return []
    game = begin(Castaways, castaways=shipped("characters", "en")[:5])
    return [
        trial(model, "a Castaways player's move", game, "talk"),
        trial(model, "a castaway's line", game, "chat"),
    ]
