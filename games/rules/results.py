"""How a game ended for one viewer, and why. Every page that tells a result tells this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from games.rules.turns import Seen


@dataclass(frozen=True)
class SeatResult:
    """Its sentences are templates for the site to translate, and to fill with `values`."""

    headline: str
    why: Sequence[str] = ()
    values: Mapping[str, Any] = field(default_factory=dict)
    # None for a spectator, and for a seat that neither won nor lost.
    won: bool | None = None


def last_data(seen: Sequence[Seen], kind: str) -> dict[str, Any]:
    """The data of the last turn of a kind, or nothing if there has been none."""
    return next((turn.data for turn in reversed(seen) if turn.kind == kind), {})


def votes_for(name: str, count: Mapping[str, Any]) -> dict[str, int]:
    """From a turn's `counts`: the `votes` that a name got, of all that were `cast`."""
    votes = {row["name"]: row["votes"] for row in count["counts"]}
    return {"votes": votes.get(name, 0), "cast": sum(votes.values())}
