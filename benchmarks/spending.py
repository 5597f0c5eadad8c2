"""What the caps add to a model call, and how long the spending page takes on a large ledger.

python -m benchmarks.spending --ledger 300000 [--database postgres://…/an_empty_database]
"""

import argparse
import asyncio
import os
import random
import tempfile
from datetime import timedelta
from statistics import median
from time import perf_counter, process_time

from benchmarks.report import set_up_django
from tests.support.provider import ScriptedProvider

CALLS, ROUNDS, DAYS, BATCH = 200, 5, 30, 5000
PROMPT = [{"role": "user", "content": "Where were you that night? " * 150}]


async def cpu_of_a_call(model):
    from providers import chat

    started = process_time()
    for _ in range(CALLS):
        await chat.complete(model, PROMPT, owner="game", purpose="benchmark", max_tokens=100)
    return (process_time() - started) / CALLS


async def compare_calls(model):
    """A free model passes no cap, and is otherwise called in the same way."""
    from providers.clients import close_clients

    times = {0: [], 1: []}
    for price in [0, 1] * ROUNDS:
        model.input_price = model.output_price = price
        times[price].append(await cpu_of_a_call(model))
    await close_clients()
    free, capped = (1000 * median(each) for each in times.values())
    print(f"A call's processor time: {free:.1f} ms free, {capped:.1f} ms capped")
    print(f"Capped over free: {capped / free:.2f}")


def fill(model, calls):
    from django.db import connection
    from django.utils import timezone

    from providers.models import ModelCall

    chance, now = random.Random(0), timezone.now()
    alike = {"request": "x" * 1000, "prompt_tokens": 900, "reply_tokens": 60, "cost": "0.0001"}
    for first in range(0, calls, BATCH):
        ModelCall.objects.bulk_create(
            ModelCall(
                model=model,
                started_at=now - timedelta(days=DAYS * (1 - number / calls)),
                first_token_ms=round(chance.lognormvariate(6, 0.6)),
                outcome="ok" if chance.random() < 0.98 else "timeout",
                **alike,
            )
            for number in range(first, min(first + BATCH, calls))
        )
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE providers_modelcall")


def time_page():
    from django.contrib.auth.models import User
    from django.test import Client

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("benchmark"))
    client.get("/admin/")
    for view in ("first", "second"):
        started = perf_counter()
        assert client.get("/admin/providers/tally/", {"days": DAYS}).status_code == 200
        print(f"The page for {DAYS} days, {view} view: {1000 * (perf_counter() - started):.0f} ms")


def run(ledger):
    set_up_django()
    from django.core.management import call_command

    from providers import caps
    from providers.models import Caps
    from providers.selection import default_model

    call_command("migrate", verbosity=0)
    Caps(daily_dollars=10**6, visitor_dollars=10**6, visitor_tokens=10**9).save()
    caps.share_out("game", ["visitor"])
    asyncio.run(compare_calls(model := default_model()))
    fill(model, ledger)
    time_page()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ledger", type=int, default=300_000, help="calls in the ledger")
    parser.add_argument("--database", help="the URL of an empty one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ScriptedProvider() as provider:
        os.environ.update(provider.environment, ROGUE_DATA_DIR=folder, OPENAI_API_KEY="")
        os.environ["DATABASE_URL"] = options.database or f"sqlite:///{folder}/db"
        run(options.ledger)


if __name__ == "__main__":
    main()
