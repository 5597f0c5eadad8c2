"""Each setting tells the seats what its page says, and nothing in a prompt overrides it."""

import pytest

from games.prompts import prompt_for
from games.testing.kit import kits
from games.testing.playing import random_play
from rogue_games.pass_as_human.settings import Card

KITS = {kit.rules.name: kit for kit in kits()}
CARDS = [Card(name="Ann", city="Leeds", job="nurse", facts=("knits", "runs"))] * 3
MODELS = {"Alice": "alpha", "Bob": "beta", "Charlie": "alpha"}
SHORT = {
    "castaways": {"talks": 1, "pair_lines": 1},
    "free_chat": {"messages": 2},
    "pass_as_human": {"players": 3, "rounds": 2},
    "word_wolf": {"players": 3, "wolves": 1, "rounds": 1},
}
ALL = "all"

# A game, a setting, the value without the words, the value with them, the words, and who gets them.
SAID = [
    ("castaways", "honesty", "honest", "free", "bluff", 1),
    ("castaways", "honesty", "free", "honest", "never say", 1),
    ("castaways", "play_to_win", False, True, "to win|and stay in", ALL),
    ("castaways", "relay", "words", "field", "claims to be voting", None),
    ("castaways", "relay", "field", "told", "passed on", 4),
    ("castaways", "roster_reminder", False, True, "still in:", ALL),
    ("free_chat", "told_human", False, True, "who is a human", ALL),
    ("free_chat", "told_human", False, "A", "human", 1),
    ("free_chat", "plays_human", False, True, "you are a human.", ALL),
    ("free_chat", "plays_human", False, "B", "human", 1),
    ("free_chat", "keep_short", False, True, "sentence", ALL),
    ("interrogation", "style", "even", "classic", "playful|evasive", 1),
    ("pass_as_human", "personas", [], CARDS, "leeds", ALL),
    ("pass_as_human", "typos", False, True, "mistakes", ALL),
    ("pass_as_human", "private_only", True, False, '"all" for|"all", or', ALL),
    ("pass_as_human", "empty_inbox_notice", False, True, "no new messages", None),
    ("pass_as_human", "ballot", "prose", "structured", '"call": "ai"|each holds', ALL),
    ("word_wolf", "model_names", {}, MODELS, "alpha", ALL),
    ("word_wolf", "comeback", False, True, "one guess|then guesses", ALL),
    ("word_wolf", "ask_role_belief", False, True, "wolf_chance", ALL),
    ("word_wolf", "lessons", {}, {"Bob": ["Be vague."]}, "lessons", 1),
]
# These shape the table, the forms or the calls. The tests of each game's rules cover them.
UNSAID = {
    "castaways": {"castaways", "talks", "pair_lines", "thinking", "check_hearing"},
    "free_chat": {"messages", "stop_on_loop", "terse", "thinking"},
    "interrogation": {
        *("case", "budget", "briefing", "judge", "beliefs", "early_verdict", "blind_verdict")
    },
    "pass_as_human": {"players", "rounds", "pacing", "reply_times", "terse", "thinking"},
    "word_wolf": {"pair", "players", "wolves", "rounds", "judge", "terse", "thinking"},
}


def prompts(game, small, **given):
    """All that each player is sent in two games."""
    kit, found = KITS[game], {}
    base = next(iter(kit.variants.values())).model_dump()
    settings = kit.rules.settings_type(**base | SHORT.get(game, {}) | given)
    for seed in "12":
        for moment in random_play(kit, kit.rules(settings, "0").begin(), seed):
            for request in moment.open.values():
                if request.seat.lower() != "judge" and not request.optional:
                    messages = prompt_for(moment, request, small=small)
                    found.setdefault(request.seat, set()).update(m["content"] for m in messages)
    return {seat: "\n".join(sorted(texts)).lower() for seat, texts in found.items()}


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize(("game", "setting", "off", "on", "words", "seats"), SAID)
def test_a_prompt_says_it_only_under_its_condition(game, setting, off, on, words, seats, small):
    def told(value):
        sent = prompts(game, small, **{setting: value}).values()
        return [any(each in text for each in words.split("|")) for text in sent]

    assert not any(told(off))
    assert all(told(on)) if seats == ALL else sum(told(on)) == seats if seats else any(told(on))
    one, other = (prompts(game, small, language="it", **{setting: value}) for value in (off, on))
    assert one != other


@pytest.mark.parametrize("game", UNSAID)
def test_no_setting_is_forgotten_here(game):
    said = {setting for name, setting, *_ in SAID if name == game}
    fields = KITS[game].rules.settings_type.model_fields
    assert said | UNSAID[game] | {"language", "edits"} == set(fields)
