"""Makes a game's real calls for `rogue doctor`. A game's `trials` module says which to try."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from games import thinking
from games.live import model_seat
from games.rules.game import Game
from providers.models import LanguageModel
from providers.probe import Trial

SEED = "trial"


def begin(rules: type[Game], **settings: Any) -> Game:
    return rules(rules.settings_type(**settings), SEED).begin()


def trial(
    model: LanguageModel, name: str, game: Game, kind: str, moves: Mapping[str, Any] = {}
) -> Trial:
    """The game's first request for that kind of move.

    On the way to it, `moves` fill the forms of their kinds, and other requests fall back.
    """
    while not (wanted := [request for request in game.open.values() if request.form(kind)]):
        request = next(iter(game.awaited.values()))
        usual = request.fallback or {}
        for form in request.forms:
            if form.kind in moves:
                usual = form.fill(moves[form.kind], "model")
        game = game.play(request, usual)
    return Trial(name, partial(model_seat.ask, game, wanted[0]), thinking.switch(wanted[0], model))
