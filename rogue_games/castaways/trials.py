"""The real calls of Castaways, for `rogue doctor` and the admin to try."""

from games.trial_moves import begin, trial
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_common.paths import CONTENT_DIR
from rogue_games.castaways.rules import Castaways
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile


def trials_for(model: LanguageModel) -> list[Trial]:
    if model.is_embedded:
        return []
    cast = parse_toml(TextFile.read(CONTENT_DIR / "fixtures/characters/en.toml"))["characters"]
    game = begin(Castaways, castaways=cast[:5])
    return [
        trial(model, "a Castaways player's move", game, "talk"),
        trial(model, "a castaway's line", game, "chat"),
    ]
