"""How a verdict's time changes with the number of games stored."""

import asyncio
from statistics import median
from time import perf_counter

import httpx2

from benchmarks.crowd_players import seated, spread

MOST_SECONDS = 0.020
QUESTIONS = 6

# Copies of one played game, each of another person, all on the case that is then played.
STORE = """
import uuid
from django.db import connection, transaction
from games.models import Origin, Seat, Session, Turn, Verdict

original = Session.objects.filter(status="finished", origin=Origin.PROGRAM).earliest("created_at")
batch = uuid.uuid4().hex
alike = {{field.attname: getattr(original, field.attname) for field in Session._meta.fields}}
for name in ("id", "share_token", "created_at"):
    del alike[name]
alike |= {{"seed": batch, "origin": Origin.WEB, "consented": True}}
with transaction.atomic(), connection.cursor() as cursor:
    for left in range({count} - Session.objects.count(), 0, -1000):
        Session.objects.bulk_create(Session(**alike) for _ in range(min(left, 1000)))
    for model in (Seat, Turn, Verdict):
        table, columns = model._meta.db_table, [field.column for field in model._meta.fields[1:]]
        own = {{"session_id": "copy.id", "visitor": "copy.share_token"}}
        values = [own.get(column, f'source."{{column}}"') for column in columns]
        names = ", ".join(map(connection.ops.quote_name, columns))
        cursor.execute(
            f"INSERT INTO {{table}} ({{names}}) SELECT {{', '.join(values)}}"
            f" FROM games_session copy, {{table}} source"
            " WHERE copy.seed = %s AND source.session_id = %s",
            [batch, original.id.hex],
        )
    if connection.vendor == "postgresql":
        cursor.execute("ANALYZE")
"""
SHARED_PAGES = """
from django.urls import reverse
from games.models import Session
for session in Session.objects.filter(pk__in={games}):
    print(reverse("replay", args=[session.share_token]) + "?guess=A")
"""


async def verdict(site, options):
    """Verdicts, one at a time, and their reveal pages, with more and more games stored."""
    medians = []
    for count in (0, *options.stored):
        site.shell(STORE.format(count=count))
        async with seated(site, options.verdicts) as players:
            for _ in range(QUESTIONS):
                await asyncio.gather(*(player.ask() for player in players))
            verdicts, before = [], site.processor_seconds
            for player in players:
                verdicts.append(await player.decide())
                await player.until('"status": "finished"')
            spent = (site.processor_seconds - before) / len(players)
        paths = site.shell(SHARED_PAGES.format(games=[player.game_id for player in players]))
        with httpx2.Client(base_url=site.servers[0].url, trust_env=False, timeout=60) as browser:
            pages = [_seconds_to_get(browser, path) for path in paths.split()]
        medians.append(median(verdicts))
        print(f"{count:,} games stored" if count else "Baseline: no games stored but these")
        print(f"  verdict to reveal: {spread(verdicts)}; {medians[-1] / medians[0]:.2f} × baseline")
        print(f"  the reveal's page: {spread(pages)}")
        print(f"  server processor time, with the judge's call: {1000 * spent:.1f} ms a verdict")
    return max(medians) < MOST_SECONDS


def _seconds_to_get(browser, path):
    began = perf_counter()
    browser.get(path).raise_for_status()
    return perf_counter() - began
