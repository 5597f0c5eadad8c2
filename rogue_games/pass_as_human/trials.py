"""The real calls of Pass as Human, for `rogue doctor` and the admin to try."""

from games.trial_moves import begin, trial
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_games.pass_as_human.rules import PassAsHuman

_MOVES = {"message": {"to": "all", "text": "anyone else up far too early?"}}


def trials_for(model: LanguageModel) -> list[Trial]:
    game = begin(PassAsHuman, players=3, rounds=1, terse=model.is_small)
    if model.is_embedded:
        # It is slow, and its server takes any schema, so this short prompt is its only trial.
        return [trial(model, "a Pass as Human message", game, "message")]
    return [trial(model, "a Pass as Human ballot", game, "ballot", _MOVES)]
