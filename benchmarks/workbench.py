"""How long the list of games, its filters, search and a transcript take a researcher to load.

python -m benchmarks.workbench --turns 1000000 [--database postgres://…/an_empty_database]
"""

import argparse
import os
import sys
import tempfile
from datetime import timedelta
from statistics import median
from time import perf_counter, process_time
from urllib.parse import urlencode

from benchmarks.report import set_up_django
from benchmarks.stored_turns import FULL_SIZE, RARE_WORD, WORDS, fill

PAGE_SECONDS, SEARCH_SECONDS, RUNS = 0.3, 1.0, 5
LABELLED_GAMES = 5000


def researcher():
    from django.contrib.auth.models import Group, User
    from django.test import Client

    from analysis.groups import RESEARCHER

    user, _created = User.objects.get_or_create(username="benchmark", is_staff=True)
    user.groups.add(Group.objects.get(name=RESEARCHER))
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    return client


def a_code_in_use():
    from analysis.annotation.models import Annotation, Code, Codebook, Source
    from games.models import Session

    codebook, is_new = Codebook.objects.get_or_create(slug="benchmark", title="Benchmark")
    code, _created = Code.objects.get_or_create(codebook=codebook, name="evasive")
    if is_new:
        games = Session.objects.order_by("pk").values_list("pk", flat=True)[:LABELLED_GAMES]
        made = {"code": code, "author_name": "benchmark", "source": Source.PERSON}
        Annotation.objects.bulk_create(Annotation(session_id=game, **made) for game in games)
    return code


def pages():
    """Each with its name, its address and its target."""
    from django.db.models import Count
    from django.urls import reverse

    from analysis.admin.games.sessions import KEPT_FILTERS, SessionAdmin
    from games.models import Session

    newest = Session.objects.latest("created_at").created_at.date()
    filters = {
        "list": {},
        "last page": {"p": Session.objects.count() // SessionAdmin.list_per_page},
        "game": {"game": "word_wolf"},
        "study": {"study": "castaways"},
        "condition": {"condition": "other"},
        "model": {"model": "gamma"},
        "scenario": {"scenario": "jar"},
        "outcome": {"outcome": "caught"},
        "language": {"language": "en"},
        "a person": {"players": "person"},
        "models alone": {"players": "models"},
        "label": {"label": a_code_in_use().pk},
        "judge's answer": {"judged": "player-strategies:strategy:accusation"},
        "date": {"since": newest - timedelta(days=3), "until": newest},
        "four at once": {
            "study": "word_wolf",
            "condition": "one",
            "model": "beta",
            "language": "en",
        },
    }
    searches = {
        "rare word": {"q": RARE_WORD},
        "middling word": {"q": WORDS[300]},
        "commonest word": {"q": WORDS[0]},
        "common phrase": {"q": f'"{WORDS[0]} {WORDS[1]}"'},
        "beginning": {"q": "perc*"},
        "word and filters": {"q": WORDS[0], "game": "castaways", "players": "person"},
    }
    listed = reverse("admin:games_session_changelist")
    for asked, target in ((filters, PAGE_SECONDS), (searches, SEARCH_SECONDS)):
        for name, query in asked.items():
            yield name, f"{listed}?{urlencode(query)}", target
    recent = Session.objects.filter(pk__in=Session.objects.values("pk")[:200])
    longest = recent.annotate(length=Count("turns") + Count("labels")).latest("length")
    yield "transcript", reverse("admin:games_session_change", args=[longest.pk]), PAGE_SECONDS
    following = reverse("admin:games_session_next", args=[longest.pk])
    yield "next game", f"{following}?{urlencode({KEPT_FILTERS: 'model=gamma'})}", PAGE_SECONDS


def measure(client, address):
    """Medians of the time and of this process's processor time, the queries and the games found."""
    from django.db import connection

    queries = []

    def count(execute, *query):
        queries.append(query)
        return execute(*query)

    client.get(address)
    times = []
    for _run in range(RUNS):
        queries.clear()
        began, cpu = perf_counter(), process_time()
        with connection.execute_wrapper(count):
            response = client.get(address, follow=True)
        times.append((perf_counter() - began, process_time() - cpu))
    listing = response.context_data.get("cl")
    found = listing.result_count if listing else 1
    if not found:
        sys.exit(f"{address} finds nothing, so its time would mean nothing.")
    return *map(median, zip(*times, strict=True)), len(queries), found


def run(turns):
    set_up_django()
    from django.core.management import call_command
    from django.db import connection

    from games.models import Session, Turn

    call_command("migrate", verbosity=0)
    if not Session.objects.filter(seed="stored/0").exists():
        fill(turns)
    stored = Turn.objects.count()
    print(f"{connection.display_name}, {stored:,} turns in {Session.objects.count():,} games")
    print(f"{'':<18}{'in all':>10}{'processor':>11}{'queries':>9}{'games':>8}")
    client, missed = researcher(), []
    for name, address, target in pages():
        seconds, cpu, queries, found = measure(client, address)
        print(f"{name:<18}{seconds * 1000:>7.0f} ms{cpu * 1000:>8.0f} ms{queries:>9}{found:>8,}")
        missed += [name] * (seconds > target)
    if stored < FULL_SIZE:
        print(f"The targets are for {FULL_SIZE:,} turns, so this run is not held to them.")
    elif missed:
        sys.exit(
            f"Over {PAGE_SECONDS} s a page or {SEARCH_SECONDS} s a search: {', '.join(missed)}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=FULL_SIZE)
    parser.add_argument("--database", help="the URL of an empty one, or of one filled before")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ROGUE_DATA_DIR"] = folder
        os.environ["DATABASE_URL"] = options.database or f"sqlite:///{folder}/db"
        run(options.turns)


if __name__ == "__main__":
    main()
