"""Peak memory of `rogue export` on a large site, in each format. It fails above 300 MB.

python -m benchmarks.export [--turns 1000000] [--data DIR]

With DATABASE_URL set, it uses that database, and fills it if it has no games.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MOST_MB = 300
RUNS = [*([form, "--unmasked"] for form in ("parquet", "jsonl", "csv")), ["parquet"]]
MANAGE = [sys.executable, "manage.py"]
COUNT = "from games.models import Turn; print(Turn.objects.count())"


def stored_turns():
    return int(subprocess.check_output([*MANAGE, "shell", "-v0", "-c", COUNT]))


def measured(*arguments):
    """Peak megabytes, seconds and CPU seconds of a process of its own."""
    began = time.monotonic()
    with subprocess.Popen([*MANAGE, "export", *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The export failed.")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return megabytes, time.monotonic() - began, usage.ru_utime + usage.ru_stime


def run(turns):
    subprocess.run([*MANAGE, "migrate", "-v0"], check=True)
    if not stored_turns():
        fill = [sys.executable, "-m", "benchmarks.stored_turns", "--turns", str(turns)]
        subprocess.run(fill, check=True)
    stored, worst = stored_turns(), 0
    for options in RUNS:
        with TemporaryDirectory() as folder:
            megabytes, seconds, cpu = measured(folder, "--format", *options)
            tables = json.loads(Path(folder, "manifest.json").read_bytes())["tables"]
        rows = {name: tables[name]["rows"] for name in ("sessions", "turns", "calls")}
        if rows["turns"] != stored:
            sys.exit(f"{rows['turns']:,} of {stored:,} turns were exported.")
        print(
            f"{' '.join(options):<15}",
            f"peak {megabytes:.0f} MB, {seconds:.0f} s ({cpu:.0f} s of CPU),",
            f"{sum(table['bytes'] for table in tables.values()) / 1e6:,.0f} MB written:",
            ", ".join(f"{count:,} {name}" for name, count in rows.items()),
            flush=True,
        )
        worst = max(worst, megabytes)
    if worst > MOST_MB:
        sys.exit(f"An export took more than {MOST_MB} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=1_000_000)
    parser.add_argument("--data", metavar="DIR", help="keep the database here for another run")
    chosen = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["ROGUE_DATA_DIR"] = chosen.data or scratch
        run(chosen.turns)
