"""How the projector's count changes with the games stored before today.

python -m benchmarks.projector
"""

import argparse
import os
import tempfile
from datetime import timedelta
from statistics import median
from time import process_time

from benchmarks.report import set_up_django

ROUNDS = 9
MOST_RATIO = 2


def measure(today, earlier):
    set_up_django()
    from django.core.management import call_command
    from django.utils import timezone

    from analysis.records.models import Reading
    from booth import score
    from games.models import Session
    from tests.booth import played

    def count():
        began = process_time()
        counted = score.since(midnight)
        return process_time() - began, counted

    def steady():
        return median(count()[0] for _ in range(ROUNDS))

    call_command("migrate", verbosity=0)
    midnight = timezone.now()
    like = played.store(today, person=True, rule=False)[0]
    Reading.objects.all().delete()
    spent, counted = count()
    while counted.unread:
        more, counted = count()
        spent += more
    print(f"First reading of {counted.boards[0].people.total:,} games: {spent:.2f} s")
    alone = steady()
    print(f"A count with no earlier games: {alone * 1000:.1f} ms")

    # A count lists games, and reads the turns of new ones only, so these need none.
    alike = {name: getattr(like, name) for name in ("game", "status", "briefing", "settings")}
    alike |= dict.fromkeys(["created_at", "revealed_at"], midnight - timedelta(days=1))
    for left in range(earlier, 0, -1000):
        Session.objects.bulk_create(Session(**alike) for _ in range(min(left, 1000)))
    crowded = steady()
    print(f"With {earlier:,} earlier games: {crowded * 1000:.1f} ms, {crowded / alone:.2f} ×")
    return crowded / alone <= MOST_RATIO


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--today", type=int, default=1000)
    parser.add_argument("--earlier", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ROGUE_DATA_DIR=folder, DATABASE_URL="")
        raise SystemExit(0 if measure(options.today, options.earlier) else "The count has grown.")
