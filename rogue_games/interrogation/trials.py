"""The real calls of RogueAI, for `rogue doctor` and the admin to try."""

from games.trial_moves import SEED, trial
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation.rules import Interrogation
from rogue_games.interrogation.setup import settings_for
from scenarios.files.case_file import read_case
from scenarios.files.text import TextFile

_MOVES = {
    "ask": {"to": "both", "text": "Where were you when it happened?"},
    "answer": {"text": "I was there all along."},
    "verdict": {"accused": "A", "confidence": 50},
}


def trials_for(model: LanguageModel) -> list[Trial]:
    if model.is_embedded:
        return []
    case = read_case(TextFile.read(CONTENT_DIR / "fixtures/scenarios/penguin-lunch.toml")).case
    game = Interrogation(settings_for(case, model), SEED).begin()
    names = {"answer": "a RogueAI answer", "verdict": "a RogueAI interrogator's move"}
    if game.settings.judge:
        names["marks"] = "RogueAI's marks"
    return [trial(model, name, game, kind, _MOVES) for kind, name in names.items()]
