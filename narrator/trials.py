"""The narrator's real call, for `rogue doctor` and the admin to try."""

from games.rules.requests import Action, Request
from games.trial_moves import SEED, trial
from narrator.rules import Narration, Settings, Strategy
from providers.models import LanguageModel
from providers.probe import Trial
from scenarios.files.shipped import shipped


class _AnyDraft(Narration):
    def check(self, request: Request, action: Action) -> None:
        """A writer gets several drafts, so a flaw in the plot of one is no fault of the model's."""


def trials_for(model: LanguageModel) -> list[Trial]:
    """A small model only fills in names, in plain text."""
    if model.is_small or model.is_embedded:
        return []
    strategy = Strategy(**shipped("strategies", "en")[0])
    settings = Settings(strategies=(strategy,), surprise="A cake has gone missing.")
    game = _AnyDraft(settings, SEED).begin()
    return [trial(model, "the narrator's case", game, "case", {"draft": {}})]
