from collections.abc import Sequence

from games.rules.refusal import gettext_noop as _
from games.rules.results import SeatResult, last_data, votes_for
from games.rules.turns import REVEAL, Seen

_JURY = {
    "votes": _("The jury picked %(name)s, with %(votes)d of its %(cast)d votes."),
    "record": _("The jury was split, and %(name)s won for having had the fewest votes against."),
    "draw": _("The jury was split, and a drawn stone picked %(name)s."),
}


def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
    """Whoever is voted out has their result at once, while the others play on."""
    for turn in seen:
        if turn.kind == "tally" and turn.data["out"] == viewer:
            by_lot = _("The vote was tied twice, and a drawn stone decided.")
            by_vote = _("You were voted out, with %(votes)d of the %(cast)d votes.")
            why = [by_lot if turn.data["tied"] else by_vote]
            values = {"day": turn.data["day"], **votes_for(viewer, turn.data)}
            return SeatResult(_("Out on night %(day)d"), why, values, won=False)
    if not (reveal := last_data(seen, REVEAL)):
        return None
    jury, winner = last_data(seen, "jury"), reveal["winner"]
    why, values = [_JURY[jury["decided_by"]]], {"name": winner, **votes_for(winner, jury)}
    if viewer == winner:
        return SeatResult(_("You won"), why, values, won=True)
    if viewer in reveal["finalists"]:
        return SeatResult(_("Lost in the final three"), why, values, won=False)
    return SeatResult(_("%(name)s wins"), why, values)
