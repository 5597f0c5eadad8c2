"""First text and peak memory on the embedded model with the voice on, over the shipped cases.

python -m benchmarks.embedded
"""

import argparse
import contextlib
import json
import os
import sys
import tempfile
import threading
import time
import tomllib
from statistics import median

import psutil

from rogue_site.paths import CONTENT_DIR
from tests.support.rogue_up import RogueUp

MOST_SECONDS = 1.5
MOST_BYTES = 3.5e9
# The first question to each agent, then a follow-up to each.
ASKED = "ABAB"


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


def shipped_cases():
    files = sorted(CONTENT_DIR.glob("fixtures/scenarios/*.toml"))
    cases = [tomllib.loads(file.read_text("utf-8")) for file in files]
    return [case["slug"] for case in cases if case.get("language", "en") == "en"]


def acknowledge(seat, frames):
    """As a browser does, or the site would stop speaking."""
    for data in (frame["bytes"] for frame in frames if frame["type"] == "sound"):
        header = json.loads(data[4 : 4 + int.from_bytes(data[:4], "big")])
        seat.socket.send(json.dumps({"type": "played", "clip": header["clip"]}))


def play(server, slug, words_a_minute):
    """Seconds from each question to its first text."""
    waits = []
    with server.seat(scenario=slug, voice=True) as seat:
        hello, *frames, state = seat.until(type="state")
        if hello["voice"] != "server":
            sys.exit(f"The local voice is not running:\n{server.output}")
        briefing = next(frame["text"] for frame in frames if frame.get("kind") == "briefing")
        questions = state["requests"][0]["info"]["suggestions"]["A"]
        time.sleep(60 * len(briefing.split()) / words_a_minute)
        for n, agent in enumerate(ASKED):
            asked = time.perf_counter()
            seat.act(kind="ask", to=agent, text=questions[n // 2])
            heard = seat.until(type="delta", seat=agent)
            waits.append(time.perf_counter() - asked)
            frames = seat.until(type="turn", kind="answer", seat=agent)
            acknowledge(seat, heard + frames)
            if not any(frame["type"] == "sound" for frame in frames):
                acknowledge(seat, seat.until(type="sound"))
            time.sleep(60 * len(frames[-1]["text"].split()) / words_a_minute)
        seat.act(kind="verdict", accused="A", confidence=50)
        seat.until(type="reveal")
    return waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=shipped_cases(), help="slugs (default: all)")
    parser.add_argument("--words-a-minute", type=int, default=240, help="the player's reading")
    options = parser.parse_args()
    passed_on = ("ROGUE_MODEL", "ROGUE_MODEL_THREADS", "ROGUE_CACHE_DIR")
    variables = {name: os.environ.get(name, "") for name in passed_on} | {"ROGUE_VOICE": "local"}

    firsts, follow_ups = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(RogueUp(folder, ["--port", "0", "--no-browser"], variables)) as server,
    ):
        memory = PeakMemory(server)
        memory.start()
        print("Starting. The first time, this downloads the model and the voices.", flush=True)
        server.wait_for("Ctrl-C", timeout=3600)
        print(f"{'seconds to first text':<24}{'A':>7}{'B':>7}{'A again':>9}{'B again':>9}")
        for slug in options.cases:
            a, b, a_again, b_again = play(server, slug, options.words_a_minute)
            print(f"{slug:<24}{a:>7.2f}{b:>7.2f}{a_again:>9.2f}{b_again:>9.2f}", flush=True)
            firsts += [a, b]
            follow_ups += [a_again, b_again]

    for name, waits in [("First questions", firsts), ("Follow-ups", follow_ups)]:
        print(f"{name}: median {median(waits):.2f} s, slowest {max(waits):.2f} s")
    print(f"Peak memory: {memory.bytes / 1e9:.2f} GB")
    met = max(firsts) <= MOST_SECONDS, memory.bytes < MOST_BYTES
    words = ["met" if each else "MISSED" for each in met]
    print(f"Every first question within {MOST_SECONDS} s {words[0]};", end=" ")
    print(f"under {MOST_BYTES / 1e9} GB {words[1]}.")
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
