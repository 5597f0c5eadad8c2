from collections.abc import Sequence
from typing import Any

from games.rules.refusal import gettext_noop as _
from games.rules.results import SeatResult, last_data, votes_for
from games.rules.turns import REVEAL, Seen

_OF_A_PLAYER = {
    ("wolf", True): _("You were a wolf, and you won"),
    ("wolf", False): _("You were a wolf, and you lost"),
    ("citizen", True): _("You were a citizen, and you won"),
    ("citizen", False): _("You were a citizen, and you lost"),
}
_OF_THE_TABLE = {"wolves": _("Wolves win"), "citizens": _("Citizens win")}


def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
    if not (reveal := last_data(seen, REVEAL)):
        return None
    out, guess = reveal["out"], reveal["guess"] or {}
    values = {"name": out, "guess": guess.get("text")}
    why = [_what_followed(reveal["outcome"], guess)]
    # The judge hears nothing of the vote.
    if tally := last_data(seen, "tally"):
        values |= votes_for(out, tally)
        by_lot = _("The vote was tied, and the lot decided against %(name)s.")
        by_vote = _("%(name)s was voted out, with %(votes)d of the %(cast)d votes.")
        why.insert(0, by_lot if tally["tied"] else by_vote)
    for player in reveal["players"]:
        if player["name"] == viewer:
            won = player["won_by"] is not None
            return SeatResult(_OF_A_PLAYER[player["role"], won], why, values, won)
    return SeatResult(_OF_THE_TABLE[reveal["winner"]], why, values)


def _what_followed(outcome: str, guess: dict[str, Any]) -> str:
    if outcome == "wolves_by_vote":
        return _("%(name)s was a citizen.")
    if outcome == "wolves_by_guess":
        return _("%(name)s was a wolf, but guessed the citizens’ word.")
    if guess.get("decided_by") == "judge_failed":
        return _("%(name)s was a wolf, and the judge gave no ruling on the guess “%(guess)s”.")
    if guess.get("text"):
        return _("%(name)s was a wolf, and “%(guess)s” was not the citizens’ word.")
    return _("%(name)s was a wolf.")
