"""First text and peak memory on the embedded model with the voice on, asking with no reading time.

python -m benchmarks.embedded
"""

import argparse
import contextlib
import json
import os
import re
import sys
import tempfile
import threading
import time

import psutil

from tests.support.rogue_up import RogueUp

MOST_SECONDS = 2.5
MOST_BYTES = 4e9
PASSED_ON = ("ROGUE_MODEL", "ROGUE_MODEL_THREADS", "ROGUE_MODEL_CACHE_MB", "ROGUE_CACHE_DIR")


class PeakMemory(threading.Thread):
    """Resident memory summed over the processes, so pages that they share count twice."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.server, self.bytes = server, 0

    def run(self):
        while self.server.process.returncode is None:
            with contextlib.suppress(psutil.Error):
                now = sum(process.memory_info().rss for process in self.server.family())
                self.bytes = max(self.bytes, now)
            time.sleep(0.1)


@contextlib.contextmanager
def started(folder, peaks):
    variables = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    options = ["--port", "0", "--no-browser"]
    with contextlib.closing(RogueUp(folder, options, variables | {"ROGUE_VOICE": "local"})) as site:
        memory = PeakMemory(site)
        memory.start()
        site.wait_for("Ctrl-C", timeout=3600)
        yield site
        peaks.append(memory.bytes)


def cases_on_the_home_page(site):
    return list(dict.fromkeys(re.findall(r'"/cases/([\w-]+)/"', site.get("/").text)))


def acknowledge(seat, frames):
    """As a browser does, or the site would stop speaking."""
    for data in (frame["bytes"] for frame in frames if frame["type"] == "sound"):
        header = json.loads(data[4 : 4 + int.from_bytes(data[:4], "big")])
        seat.socket.send(json.dumps({"type": "played", "clip": header["clip"]}))


def ask(site, label, slug, to, number=0):
    """Start a game and put a suggested question at once. Seconds to each agent's first text."""
    waits, frames, unanswered = {}, [], {"A", "B"} if to == "both" else {to}
    with site.seat(scenario=slug, voice=True) as seat:
        hello, *_, state = seat.until(type="state")
        if hello["voice"] != "server":
            sys.exit(f"The local voice is not running:\n{site.output}")
        questions = state["requests"][0]["info"]["suggestions"]["A"]
        asked = time.perf_counter()
        seat.act(kind="ask", to=to, text=questions[number % len(questions)])
        while unanswered or not any(frame["type"] == "sound" for frame in frames):
            frames.append(frame := seat.receive(timeout=600))
            acknowledge(seat, [frame])
            if frame["type"] == "error" or frame.get("kind") == "failure" or frame.get("stalled"):
                sys.exit(f"{frame}\n{site.output}")
            if frame["type"] == "delta":
                waits.setdefault(frame["seat"], time.perf_counter() - asked)
            if frame.get("kind") == "answer":
                unanswered.remove(frame["seat"])
    cells = "".join(f"{waits[agent]:>7.2f}" if agent in waits else " " * 7 for agent in "AB")
    note = "  after reading" if any(frame["type"] == "reading" for frame in frames) else ""
    print(f"{label:<18}{slug:<24}{cells}{note}".rstrip(), flush=True)
    return sorted(waits.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--new", metavar="SLUG", help="the case to meet with nothing kept")
    parser.add_argument("--games", type=int, default=8, help="played last, to fill the cache")
    options = parser.parse_args()

    peaks, alone, together = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        print("Starting. The first time, this downloads the model and the voices.", flush=True)
        began = time.perf_counter()
        with started(folder, peaks) as site:
            print(f"First start, with the first case read: {time.perf_counter() - began:.0f} s")
            first, second, *_ = cases_on_the_home_page(site)
            cases = [first, options.new or second]
            print(f"{'seconds to first text':<42}{'A':>7}{'B':>7}")
            ask(site, "first start", first, "both")
            ask(site, "nothing kept", cases[1], "both")
        for slug, agent in zip(cases, "AB", strict=True):
            with started(folder, peaks) as site:
                alone += ask(site, "after a restart", slug, agent)
            with started(folder, peaks) as site:
                together.append(ask(site, "after a restart", slug, "both"))
                for game in range(options.games if slug != first else 0):
                    ask(site, "one more game", cases[game % 2], "both", 1 + game // 2)

    sooner, later = map(max, zip(*together, strict=True))
    rows = [
        ("After a restart, one agent alone, slowest", max(alone), MOST_SECONDS, "s"),
        ("After a restart, the first of both agents, slowest", sooner, MOST_SECONDS, "s"),
        ("After a restart, the second of both agents, slowest", later, MOST_SECONDS, "s"),
        ("Peak memory", max(peaks) / 1e9, MOST_BYTES / 1e9, "GB"),
    ]
    for name, value, most, unit in rows:
        print(
            f"{name}: {value:.2f} {unit} ({most:g} {unit} {'met' if value <= most else 'MISSED'})"
        )
    sys.exit(any(value > most for _, value, most, _ in rows))


if __name__ == "__main__":
    main()
