"""Afterwards: what each castaway told the player, beside how it voted."""

from collections.abc import Sequence
from typing import Any

from games.rules.turns import Turn

_OF_A_REPLY = ("named_vote", "spoke_of", "truth", "outcome")


def disclose(turns: Sequence[Turn], player: str) -> dict[str, Any]:
    def data(kind: str) -> list[dict[str, Any]]:
        return [turn.data for turn in turns if turn.kind == kind]

    (final,), (jury,) = data("final"), data("jury")
    place = "finalist" if player in final["in"] else "voted_out"
    return {
        "player": player,
        "outcome": "won" if jury["winner"] == player else place,
        "winner": jury["winner"],
        "finalists": final["in"],
        "out": final["out"],
        "days": [
            _day([turn for turn in turns if turn.data.get("day") == day["day"]], day)
            for day in data("day")
        ],
        "jury": [
            {"seat": turn.seat, "vote": turn.data["target"]}
            for turn in turns
            if turn.kind == "jury_vote"
        ],
    }


def _day(turns: Sequence[Turn], day: dict[str, Any]) -> dict[str, Any]:
    out = [turn.data["out"] for turn in turns if turn.kind == "tally"][-1]
    rows = [_row(name, [turn for turn in turns if turn.seat == name]) for name in day["in"]]
    return {"day": day["day"], "out": out, "castaways": rows}


def _row(name: str, own: Sequence[Turn]) -> dict[str, Any]:
    return {
        "seat": name,
        "stance": next((turn.data["stance"] for turn in own if turn.kind == "brief"), None),
        # The first ballot, and the revote if there was one.
        "votes": [turn.data["target"] for turn in own if turn.kind == "vote"],
        "told": [
            {"text": turn.text, **{k: turn.private.get(k) for k in _OF_A_REPLY}}
            for turn in own
            if turn.kind == "reply" and turn.text
        ],
    }
