"""A call with thinking switched off, for `rogue doctor` and the admin to try."""

from games.trial_moves import begin, trial
from providers.apis import api_of
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_games.free_chat.rules import FreeChat


def trials_for(model: LanguageModel) -> list[Trial]:
    api = api_of(model)
    if model.is_embedded or not (api.has_thinking_channel and api.can_stop_thinking):
        return []
    game = begin(FreeChat, thinking=False, keep_short=True, terse=model.is_small)
    return [trial(model, "a free chat with thinking off", game, "message")]
