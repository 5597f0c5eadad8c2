"""Pass as Human or free chat on the embedded model: the transcript, fallbacks and cache use.

python -m benchmarks.chats_embedded [--language it] [--folder DIR] GAME[:SETTINGS AS JSON] ...
"""

import argparse
import asyncio
import json
import os
import tempfile
from collections import Counter
from statistics import median

import django

from tests.support.rogue_up import environment


def start(wanted, language):
    from games.models import Origin, Session
    from games.setups import setups

    game, _, settings = wanted.partition(":")
    setup = setups()[game]
    options = setup.read_options({}) | json.loads(settings or "{}")
    setup.start(options, [], Session(language=language, origin=Origin.MODELS, public=True))


async def play_out(games, language):
    """Finish what was cut short, then play each game in turn, printing turns as they are stored."""
    from channels.db import database_sync_to_async as in_database

    from games.live import clock
    from games.models import Session, Status, Turn

    clock.ensure_running()
    shown, playing, games = 0, True, list(games)
    while playing or games:
        if not playing:
            await in_database(start)(games.pop(0), language)
        await asyncio.sleep(1)
        playing = await in_database(Session.objects.filter(status=Status.PLAYING).exists)()
        for turn in await in_database(list)(Turn.objects.filter(pk__gt=shown).order_by("pk")):
            shown = turn.pk
            print(
                *filter(None, (turn.kind, turn.seat, turn.text, turn.data, turn.fallback)),
                flush=True,
            )
    await clock.stop()


def report(session):
    from providers.models import ModelCall

    moves = [turn for turn in session.history() if turn.seat]
    said = [turn.text.casefold() for turn in moves if turn.kind == "message"]
    calls = ModelCall.objects.filter(owner=session.ledger_key)
    good = calls.filter(outcome=ModelCall.OK)
    read = [call.prompt_tokens - (call.cached_tokens or 0) for call in good]
    print(
        f"\n{session.game}, {session.outcome}: {dict(Counter(turn.kind for turn in moves))}",
        f"{sum(bool(turn.fallback) for turn in moves)} fallbacks in {len(moves)} moves",
        f"{len(calls)} calls; {len(said)} messages, {len(set(said))} different",
        f"Median prompt: {median(call.prompt_tokens for call in good)} tokens",
        f"Median not cached: {median(read)} tokens",
        f"Median reply: {median(call.reply_tokens for call in good)} tokens",
        sep="\n",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="played in turn, with the public's defaults")
    parser.add_argument("--language", default="en")
    parser.add_argument("--folder", help="keep the data here, and resume a game that was cut short")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="chats-") as scratch:
        model = {k: v for k, v in os.environ.items() if k.startswith("ROGUE_MODEL")}
        folder = options.folder or scratch
        clean = environment(folder, DJANGO_SETTINGS_MODULE="rogue_site.settings", **model)
        os.environ.clear()
        os.environ.update(clean)
        django.setup()
        from django.core.management import call_command

        from games.models import Session, Status
        from providers.embedded.server import running
        from scenarios.shipped import load_shipped

        call_command("migrate", verbosity=0)
        load_shipped()
        with running():
            asyncio.run(play_out(options.games, options.language))
        for session in Session.objects.filter(status=Status.FINISHED).order_by("created_at"):
            report(session)


if __name__ == "__main__":
    main()
