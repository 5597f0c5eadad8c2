from collections.abc import Sequence

from games.rules.refusal import gettext_noop as _
from games.rules.results import SeatResult, last_data
from games.rules.turns import REVEAL, Seen
from rogue_games.pass_as_human.ballots import HUMAN


def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
    if not (reveal := last_data(seen, REVEAL)):
        return None
    if viewer not in (seat["seat"] for seat in reveal["seats"]):
        return SeatResult(_("Who was what"))
    calls = [call["call"] for call in reveal["calls"] if call["target"] == viewer and call["call"]]
    values = {"believed": calls.count(HUMAN), "voters": len(calls)}
    why = [_("Ballots that called you human: %(believed)d of %(voters)d.")]
    if not calls:
        return SeatResult(_("Nobody made a call on you"))
    if values["believed"] == len(calls):
        return SeatResult(_("You passed as human"), why, values, won=True)
    if not values["believed"]:
        return SeatResult(_("They all took you for an AI"), why, values, won=False)
    return SeatResult(_("%(believed)d of %(voters)d took you for human"), values=values)
