"""Counts the ballots. Only totals come out of here."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from games.rules.turns import Turn


def tally(votes: Sequence[Turn], *, revote: bool, chance: Random) -> dict[str, Any]:
    """The most votes leaves. A tie goes to one revote, then to a draw."""
    counts, leaders = _count(votes)
    tied = leaders if len(leaders) > 1 else []
    out = None if tied and not revote else chance.choice(leaders)
    return {"counts": counts, "revote": revote, "tied": tied, "out": out}


def verdict(votes: Sequence[Turn], tallies: Sequence[Turn], chance: Random) -> dict[str, Any]:
    """The most votes wins. A tie goes to whoever was voted against least, then to a draw."""
    counts, leaders = _count(votes)
    against = Counter[str]()
    for past in tallies:
        if not past.data["revote"]:
            against.update({row["name"]: row["votes"] for row in past.data["counts"]})
    fewest = min(against[name] for name in leaders)
    best = [name for name in leaders if against[name] == fewest]
    decided_by = "votes" if len(leaders) == 1 else "record" if len(best) == 1 else "draw"
    return {"counts": counts, "winner": chance.choice(best), "decided_by": decided_by}


def _count(votes: Sequence[Turn]) -> tuple[list[dict[str, Any]], list[str]]:
    totals = Counter(vote.data["target"] for vote in votes if vote.data["target"])
    # Never in the order cast, which would tell whose vote is whose.
    ranked = sorted(totals, key=lambda name: (-totals[name], name))
    counts = [{"name": name, "votes": totals[name]} for name in ranked]
    return counts, [name for name in ranked if totals[name] == totals[ranked[0]]]
