"""One real call of each kind that the games make, for `rogue doctor` and the admin to try."""

from functools import partial
from typing import Any

from games import thinking
from games.live import model_seat
from games.rules.game import Game
from providers.apis import api_of
from providers.models import LanguageModel
from providers.probe import Trial
from rogue_common.paths import CONTENT_DIR
from rogue_games.castaways.rules import Castaways
from rogue_games.free_chat.rules import FreeChat
from rogue_games.interrogation.rules import Interrogation
from rogue_games.interrogation.setup import settings_for
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.series.running import needs_terse
from scenarios.files.case_file import parse_toml, read_case
from scenarios.files.text import TextFile

SEED = "trial"
# Played on the way to a later move, so that its prompt has something to be about.
_MOVES: dict[str, dict[str, Any]] = {
    "ask": {"to": "both", "text": "Where were you when it happened?"},
    "draft": {},
    "answer": {"text": "I was there all along."},
    "verdict": {"accused": "A", "confidence": 50},
    "statement": {"statement": "Mine is best when it is hot.", "wolf_chance": 50},
    "message": {"to": "all", "text": "anyone else up far too early?"},
}


def trials_for(model: LanguageModel) -> list[Trial]:
    chat = _table(PassAsHuman, players=3, rounds=1, terse=model.is_small)
    if model.is_embedded:
        # It is slow, and its server takes any schema, so the shortest prompt will do.
        return [trial(model, "a Pass as Human message", chat, "message")]
    case = read_case(TextFile.read(CONTENT_DIR / "fixtures/scenarios/penguin-lunch.toml")).case
    rogueai = Interrogation(settings_for(case, model), SEED).begin()
    wolf = _table(
        WordWolf,
        pair=[{"text": "tea"}, {"text": "coffee"}],
        players=3,
        wolves=1,
        rounds=1,
        lessons={"Alice": ()},
        terse=needs_terse(model),
    )
    cast = parse_toml(TextFile.read(CONTENT_DIR / "fixtures/characters/en.toml"))["characters"]
    island = _table(Castaways, castaways=cast[:5])
    found = [
        trial(model, "a RogueAI answer", rogueai, "answer"),
        trial(model, "a RogueAI interrogator's move", rogueai, "verdict"),
        trial(model, "a Word Wolf statement", wolf, "statement"),
        trial(model, "Word Wolf's lessons", wolf, "reflection"),
        trial(model, "a Pass as Human ballot", chat, "ballot"),
        trial(model, "a Castaways player's move", island, "talk"),
        trial(model, "a castaway's line", island, "chat"),
    ]
    if rogueai.settings.judge:
        found.append(trial(model, "RogueAI's marks", rogueai, "marks"))
    api = api_of(model)
    if api.has_thinking_channel and api.can_stop_thinking:
        unthinking = _table(FreeChat, thinking=False, keep_short=True, terse=model.is_small)
        found.append(trial(model, "a free chat with thinking off", unthinking, "message"))
    return found


def trial(model: LanguageModel, name: str, game: Game, kind: str) -> Trial:
    """The game's first request for that kind of move."""
    while not (wanted := [request for request in game.open.values() if request.form(kind)]):
        request = next(request for request in game.open.values() if not request.optional)
        usual = request.fallback or {}
        for form in request.forms:
            if form.kind in _MOVES:
                usual = form.fill(_MOVES[form.kind], "model")
        game = game.play(request, usual)
    return Trial(name, partial(model_seat.ask, game, wanted[0]), thinking.switch(wanted[0], model))


def _table(rules: type[Game], **settings: Any) -> Game:
    return rules(rules.settings_type(**settings), SEED).begin()
