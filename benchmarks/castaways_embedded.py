"""Whole games of Castaways on the embedded model: the transcript, the waits and the fallbacks.

python -m benchmarks.castaways_embedded [--player script model] [--castaways 6 --talks 3]
"""

import argparse
import asyncio
import os
import tempfile
from collections import Counter
from itertools import cycle
from statistics import median
from time import perf_counter

import django

from tests.support.rogue_up import environment

# What the scripted player says, and what it picks on the page to go with that.
LINES = (
    ("Who are you voting for tonight?", ()),
    ("Let's vote out {name}. You have my word on it.", ("propose", "promise")),
    ("I don't trust {name} one bit. What do you think?", ()),
)


def scripted(request, lines):
    name = request.forms[-1].fields.get("target")
    if request.form("talk"):
        text, picks = next(lines)
        target, *others = name.options
        to = others[request.info["talks_left"] % len(others)]
        talk = {"kind": "talk", "to": to, "text": text.format(name=target)}
        return talk | dict.fromkeys(picks, target)
    if name:
        return {"kind": request.forms[0].kind, "target": name.options[0]}
    return {"kind": "plea", "text": "I carried the water, and I kept my word."}


async def play(player, sizes):
    """The finished game's Turns, the models' seats, and the seconds that each reply took."""
    from channels.db import database_sync_to_async as in_database

    from games import record
    from games.live import clock, warming
    from games.models import Seat, Session
    from rogue_games.castaways.setup import SETUP

    session = await in_database(Session.objects.filter(status="playing").first)()
    if not session:
        people = [Seat.for_program()[0]] if player == "script" else []
        session = await in_database(SETUP.start)(
            SETUP.read_options(sizes), people, Session(language="en")
        )
    clock.ensure_running()
    game, lines, asked, waits = await in_database(session.load)(), cycle(LINES), None, []
    seats = await in_database(lambda: list(session.seated.values()))()
    people = [seat for seat in seats if not seat.model]
    clock.spawn(warming.warm(session, game))
    while not (game := await in_database(session.load)()).over:
        request = next((r for r in game.open.values() if r.seat == game.player), None)
        if people and request:
            waits += [perf_counter() - asked] if asked else []
            action = scripted(request, lines)
            change = await in_database(record.act)(people[0], action, request.key)
            await clock.carry_on(session.id, change)
            asked = perf_counter() if action["kind"] == "talk" else None
        await asyncio.sleep(0.25)
    await clock.stop()
    return game.turns, {seat.name for seat in seats if seat.model}, waits


def report(turns, models, waits, seconds):
    for turn in turns:
        if turn.kind not in ("deal", "opening", "cue", "brief", "reveal"):
            print(turn.kind, turn.seat, repr(turn.text), turn.data, turn.private, turn.fallback)
    asked = [turn for turn in turns if turn.seat in models and not turn.key.startswith("#")]
    fallbacks = sum(bool(turn.fallback) for turn in asked)
    replies = [turn.private for turn in turns if turn.kind == "reply"]
    print(f"\n{seconds:.0f} s; {fallbacks} fallbacks, {len(asked)} model moves")
    print(dict(Counter(f"{reply['stance']}: {reply['outcome']}" for reply in replies)))
    if waits:
        print(f"Wait for a reply: median {median(waits):.1f} s, longest {max(waits):.1f} s")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", choices=["script", "model"], nargs="+", default=["script"])
    parser.add_argument("--castaways", type=int, default=6)
    parser.add_argument("--talks", type=int, default=3)
    parser.add_argument("--folder", help="keep the data here, and resume a game that was cut short")
    options = parser.parse_args()
    sizes = {"castaways": options.castaways, "talks": options.talks}
    with tempfile.TemporaryDirectory(prefix="castaways-") as scratch:
        folder = options.folder or scratch
        model = {k: v for k, v in os.environ.items() if k.startswith("ROGUE_MODEL")}
        clean = environment(folder, DJANGO_SETTINGS_MODULE="rogue_site.settings", **model)
        os.environ.clear()
        os.environ.update(clean)
        django.setup()
        from django.core.management import call_command

        from providers.embedded.server import running
        from scenarios.shipped import load_shipped

        call_command("migrate", verbosity=0)
        load_shipped()
        with running():
            for player in options.player:
                began = perf_counter()
                report(*asyncio.run(play(player, sizes)), perf_counter() - began)


if __name__ == "__main__":
    main()
