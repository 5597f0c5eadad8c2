import asyncio
import json
import subprocess
import sys
import zlib

import pytest
from channels.db import database_sync_to_async
from django.db import connections

import rogue
from analysis.studies.runner import Runner
from games.models import Origin, Session
from games.setups import setups
from providers.clients import close_clients
from scenarios.shipped import load_shipped
from tests.support.filling import fill_any_form

SMALL = {
    "word_wolf": {"players": 3, "wolves": 1, "rounds": 1, "language": "it"},
    "pass_as_human": {"players": 3, "rounds": 1, "personas": True, "thinking": False},
    "castaways": {"castaways": 5, "talks": 1},
    "free_chat": {"messages": 3},
    "interrogation": {"scenario": "moon-flag"},
}
NOTEBOOK = """
import json, sys
import rogue

for name in sys.argv[1:]:
    game = rogue.make(name, seed=1, **({"players": 4} if name == "word_wolf" else {}))
    while game.requests:
        request = game.requests[0]
        assert request.seat and request.messages[-1]["role"] == "user"
        game.step(request, "I can't help with that.")
    print(name, game.result.outcome)
assert "django" not in sys.modules
"""


def erring(body):
    """At first it is often unreadable, blank or behind thoughts. The prompt decides which."""
    reply = fill_any_form(body)
    text = "Well, then." if isinstance(reply, str) else json.dumps(reply)
    chance = zlib.crc32(json.dumps(body["messages"]).encode()) % 8
    return {0: "Hm, {", 1: "Hm.", 2: f"<think>So.</think>{text}", 3: ""}.get(chance, text)


def play_on_the_site(name, options):
    options = dict(options)
    session = Session(origin=Origin.PLAYTEST, seed="7", language=options.pop("language", "en"))
    setups()[name].start(options, [], session)

    async def play():
        runner = Runner()
        try:
            await asyncio.wait_for(runner.play_out(session.pk), 120)
        finally:
            await runner.stop()
            await close_clients()
            await database_sync_to_async(connections.close_all)()

    asyncio.run(play())
    return Session.objects.get(pk=session.pk)


def test_each_game_sends_what_the_site_sends_and_makes_the_same_of_the_replies(
    provider, transactional_db
):
    load_shipped()
    assert SMALL.keys() == setups().keys()
    replies, reasks = {}, 0
    provider.respond = lambda body: replies.setdefault(json.dumps(body["messages"]), erring(body))
    for name, options in SMALL.items():
        provider.requests.clear()
        session = play_on_the_site(name, options)
        game, sent = rogue.make(name, seed=7, **options), []

        # In the site's order. A move that abandons its game leaves no turn.
        for key in [*(turn.key for turn in session.history()), None]:
            while request := next((r for r in game.requests if key in (r.key, None)), None):
                sent.append(json.dumps(request.messages))
                game.step(request, replies[sent[-1]])

        assert sorted(sent) == sorted(json.dumps(r.body["messages"]) for r in provider.requests)
        assert [(t.kind, t.text, t.fallback, t.private.get("thinking")) for t in game.turns] == [
            (t.kind, t.text, t.fallback, t.private.get("thinking")) for t in session.history()
        ]
        assert game.result.outcome == (session.outcome if session.revealed_at else "abandoned")
        reasks += session.turns.filter(reasks__gt=0).count()
    assert reasks


def test_every_game_is_played_with_no_settings_and_no_django(tmp_path):
    run = [sys.executable, "-c", NOTEBOOK, *SMALL]
    done = subprocess.run(run, cwd=tmp_path, env={}, capture_output=True, text=True, timeout=120)

    assert done.returncode == 0, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == list(SMALL)
    assert not list(tmp_path.iterdir())


def test_a_third_bad_reply_takes_the_fallback_and_a_refusal_takes_it_at_once():
    game = rogue.make("word_wolf", seed=1, players=4)
    first = game.requests[0]
    for _ in range(2):
        game.step(game.requests[0], '{"statement": 3}')
        (again,) = game.requests
        assert again.key == first.key and "must be text" in again.messages[-1]["content"]
    game.step(again, '{"statement": 3}')
    game.step(game.requests[0], "I can't help with that.")

    assert [turn.fallback for turn in game.turns if turn.seat] == ["bad_reply", "refusal"]
    assert game.result is None
    with pytest.raises(ValueError, match="does not wait for"):
        game.step(first, "Too late.")
    with pytest.raises(TypeError, match="not dict"):
        game.step(game.requests[0], {"statement": "Hot."})


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("wordwolf", {}, "no game “wordwolf”. There are: castaways, free_chat"),
        ("narrator", {}, "no game “narrator”"),
        ("word_wolf", {"player": 4}, "no option “player”. The options are: .*players"),
        ("word_wolf", {"players": 40}, "players: .* less than or equal to 10"),
        ("word_wolf", {"players": 4, "wolves": 2}, "Wolves are a minority"),
        ("castaways", {"castaways": 2}, "at least 5"),
        ("free_chat", {"language": "xx"}, "en or it, not xx"),
        ("interrogation", {"scenario": "moon"}, "no case “moon”. There are: .*moon-flag"),
    ],
)
def test_a_mistake_is_named(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        rogue.make(name, **options)
