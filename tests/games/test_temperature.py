import pytest

from games.testing.playing import random_play
from providers.apis import api_of
from providers.request import Request
from providers.selection import embedded_model
from rogue_games.free_chat import kit as free_chat
from rogue_games.interrogation import kit as interrogation
from rogue_games.pass_as_human import kit as pass_as_human


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("kit", "changes", "kind", "temperature"),
    [
        (interrogation.KIT, {"briefing": "cover_only"}, "answer", 0.2),
        (free_chat.KIT, {"terse": True}, "message", 0.8),
        (pass_as_human.KIT, {"terse": True}, "message", 0.8),
    ],
    ids=["agents", "free chat", "pass as human"],
)
def test_the_embedded_model_testifies_coolly_and_chats_warmly(kit, changes, kind, temperature):
    settings = next(iter(kit.variants.values())).model_copy(update=changes)
    moments = random_play(kit, kit.rules(settings, "1").begin(), 1)
    asked = next(r for game in moments for r in game.open.values() if r.form(kind))

    request = Request([], asked.max_tokens, temperature=asked.temperature)
    body = api_of(embedded_model()).body(request)

    assert body["temperature"] == temperature
