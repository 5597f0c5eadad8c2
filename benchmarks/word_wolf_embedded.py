"""Whole games of Word Wolf on the embedded model: the transcript, fallbacks, leaks and cache use.

python -m benchmarks.word_wolf_embedded [--players 6 --wolves 2 --rounds 4] [--language it]
"""

import argparse
import asyncio
import os
import tempfile
from statistics import median

import django

from tests.support.rogue_up import environment


async def play_out():
    """Run the clock until no game is left, printing each turn as it is stored."""
    from channels.db import database_sync_to_async as in_database

    from games.live import clock
    from games.models import Session, Status, Turn

    clock.ensure_running()
    shown, playing = 0, True
    while playing:
        await asyncio.sleep(1)
        playing = await in_database(Session.objects.filter(status=Status.PLAYING).exists)()
        for turn in await in_database(list)(Turn.objects.filter(pk__gt=shown).order_by("pk")):
            shown = turn.pk
            parts = (turn.kind, turn.seat, turn.text, turn.data, turn.private, turn.fallback)
            print(*filter(None, parts), flush=True)
    await clock.stop()


def report(session):
    from providers.models import ModelCall
    from scenarios.words import fold

    moves = [turn for turn in session.history() if turn.seat]
    said = [fold(turn.text) for turn in moves if turn.kind == "statement"]
    reveal = session.turns.get(kind="reveal").data
    roles = {player["name"]: player["role"] for player in reveal["players"]}
    votes = [roles.get(p["vote"]) for p in reveal["players"] if p["role"] == "citizen"]
    calls = ModelCall.objects.filter(owner=session.ledger_key, outcome=ModelCall.OK)
    read = [call.prompt_tokens - (call.cached_tokens or 0) for call in calls]
    print(
        f"\nOutcome: {session.outcome}",
        f"{len(moves)} moves, {sum(bool(move.fallback) for move in moves)} fallbacks",
        f"{len(said)} statements, {len(set(said))} different",
        f"{sum(leak['own'] for leak in reveal['leaks'])} held the speaker's own word",
        f"{votes.count('wolf')} of {len(votes)} citizens voted for a wolf",
        f"Median prompt: {median(call.prompt_tokens for call in calls)} tokens",
        f"Median not cached: {median(read)} tokens",
        f"Median reply: {median(call.reply_tokens for call in calls)} tokens",
        f"Median move: {median(call.duration_ms for call in calls) / 1000:.1f} s",
        sep="\n",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"players": 6, "wolves": 2, "rounds": 4, "games": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--language", default="en")
    parser.add_argument("--folder", help="keep the data here, and resume a game that was cut short")
    options = vars(parser.parse_args())
    language = options.pop("language")
    with tempfile.TemporaryDirectory(prefix="word-wolf-") as scratch:
        folder = options.pop("folder") or scratch
        model = {k: v for k, v in os.environ.items() if k.startswith("ROGUE_MODEL")}
        clean = environment(folder, DJANGO_SETTINGS_MODULE="rogue_site.settings", **model)
        os.environ.clear()
        os.environ.update(clean)
        django.setup()
        from django.core.management import call_command

        from games.models import Origin, Session, Status
        from providers.embedded.server import running
        from rogue_games.word_wolf.setup import SETUP
        from scenarios.shipped import load_shipped

        call_command("migrate", verbosity=0)
        load_shipped()
        if not Session.objects.filter(status=Status.PLAYING).exists():
            session = Session(language=language, origin=Origin.MODELS, public=True)
            SETUP.start(SETUP.read_options(options), [], session)
        with running():
            asyncio.run(play_out())
        for session in Session.objects.filter(status=Status.FINISHED).order_by("created_at"):
            report(session)


if __name__ == "__main__":
    main()
