"""What each model is asked about its thinking, in every game and language."""

import json
import re
from itertools import product

import pytest

from games import thinking
from games.prompts import languages_of, prompt_for
from games.rules import replies
from games.rules.game import TableSettings
from games.testing.kit import kits
from games.testing.playing import random_play
from providers.models import Endpoint, LanguageModel
from rogue_games.word_wolf.kit import table
from rogue_games.word_wolf.rules import WordWolf

FOR_REASONING = re.compile(r"thinking|\bthought\b(?!:)")
tables = pytest.mark.parametrize(
    "kit",
    [kit for kit in kits() if issubclass(kit.rules.settings_type, TableSettings)],
    ids=lambda kit: kit.rules.name,
)


def model(model_id="plain", provider="compatible", **fields):
    endpoint = Endpoint(base_url="http://127.0.0.1:1/v1", provider=provider)
    return LanguageModel(model_id=model_id, endpoint=endpoint, **fields)


CLAUDE = model("claude-sonnet-5-5", "anthropic")


def requests_of(kit, **changes):
    for settings in kit.variants.values():
        game = kit.rules(settings.model_copy(update=changes), "1").begin()
        met = {}
        for moment in random_play(kit, game, 1):
            met |= {tuple(f.kind for f in r.forms): (moment, r) for r in moment.open.values()}
        yield from met.values()


def words_of(game, request, small=False):
    prompt = prompt_for(game, request, small=small)
    return json.dumps(replies.schema(request)) + "\n".join(each["content"] for each in prompt)


def first_statement(**conditions):
    game = WordWolf(table(**conditions), "1").begin()
    return game, *game.open.values()


@tables
def test_no_schema_or_prompt_asks_claude_to_write_out_its_reasoning(kit):
    for language, setting in product(languages_of(kit.rules.name), (None, True)):
        for game, request in requests_of(kit, language=language, thinking=setting):
            asked = thinking.fitted(request, CLAUDE)
            assert (replies.schema(asked) is None) == (replies.schema(request) is None)
            for small in (False, True):
                assert not FOR_REASONING.search(words_of(game, asked, small)), request.key


@tables
@pytest.mark.parametrize("setting", [True, False])
def test_the_setting_reaches_every_move_of_a_player_and_no_other(kit, setting):
    reached = 0
    for game, request in requests_of(kit, thinking=setting):
        is_player = request.seat == getattr(game, "player", request.seat)
        is_player = is_player and request.seat.lower() != "judge"
        assert thinking.switch(request, CLAUDE) == (setting if is_player else None)
        if is_player and not setting:
            assert "thinking" not in words_of(game, thinking.fitted(request, model()))
        reached += is_player
    assert reached


@pytest.mark.parametrize(
    ("asked", "setting", "has_field", "switch"),
    [
        (model(), None, True, None),
        (model(), True, True, None),
        (model(), False, False, False),
        (model(thinking_on={"think": True}), None, False, True),
        (model("gpt-6-luna", "openai"), None, False, True),
        (model("gpt-4o", "openai"), None, True, None),
        (model("llama3", "ollama", thinking_off={"reasoning_effort": "none"}), None, True, None),
        (model("qwen3", "llama_cpp", is_small=True), None, True, None),
        (model("qwen3", "llama_cpp", is_small=True), True, False, True),
        (model("anthropic/claude-sonnet-5.5", "openrouter", is_small=True), None, False, True),
    ],
)
def test_thinking_comes_from_the_channel_or_the_field_never_both(asked, setting, has_field, switch):
    _, request = first_statement(thinking=setting)

    fields = replies.schema(thinking.fitted(request, asked))["properties"]

    assert ("thinking" in fields, thinking.switch(request, asked)) == (has_field, switch)


def test_a_seat_is_reminded_of_what_it_wrote_and_not_of_what_a_channel_gave():
    def later_prompt(asked, **source):
        game, request = first_statement(rounds=1)
        said = {"kind": "statement", "statement": "Hot.", "thinking": "MUSINGS", **source}
        game = game.play(request, said)
        while f"vote/{request.seat}" not in game.open:
            (other,) = game.open.values()
            game = game.play(other, other.fallback)
        return words_of(game, thinking.fitted(game.open[f"vote/{request.seat}"], asked))

    assert "MUSINGS" in later_prompt(model())
    assert "thinking_source" not in later_prompt(model(), thinking_source="field")
    assert "MUSINGS" not in later_prompt(model(), thinking_source="channel")
    assert "MUSINGS" not in later_prompt(CLAUDE, thinking_source="field")
