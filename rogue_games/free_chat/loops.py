"""Finds near-repeats, and the place where a talk falls into a loop."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from scenarios.words import words

NEAR = 0.8
REPEATS_IN_A_LOOP = 3


def nearest(text: str, earlier: Mapping[int, str]) -> dict[str, Any]:
    """How like an earlier message it is at most, and which one it repeats, if any."""
    words = _words(text)
    best, closest = 0.0, None
    for number, other in earlier.items():
        if (similarity := _similarity(words, _words(other))) > best:
            best, closest = similarity, number
    return {"similarity": round(best, 3), "repeats": closest if best >= NEAR else None}


def loop_start(messages: Sequence[Mapping[str, Any]]) -> int | None:
    """The number of the first of the latest messages, if they are all repeats."""
    latest = messages[-REPEATS_IN_A_LOOP:]
    if len(latest) == REPEATS_IN_A_LOOP and all(message["repeats"] for message in latest):
        return latest[0]["number"]
    return None


def _similarity(one: Sequence[str], other: Sequence[str]) -> float:
    """The share of their words that are in their longest common subsequence.

    Not difflib, which takes cubic time on the very texts that a looping model writes. Here a row
    of the usual table is one integer, with a zero bit wherever the subsequence grows.
    """
    if not one or not other:
        return float(one == other)
    places = defaultdict[str, int](int)
    for at, word in enumerate(one):
        places[word] |= 1 << at
    row = full = (1 << len(one)) - 1
    for word in other:
        matches = row & places[word]
        row = ((row + matches) | (row - matches)) & full
    return 2 * (len(one) - row.bit_count()) / (len(one) + len(other))


def _words(text: str) -> list[str]:
    """Without case and punctuation; a message of emoji alone is compared sign by sign."""
    return words(text) or re.findall(r"\S", text)
