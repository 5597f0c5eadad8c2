from collections.abc import Sequence

from games.rules.refusal import gettext_noop as _
from games.rules.results import SeatResult, last_data
from games.rules.turns import REVEAL, Seen


def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
    """Nobody wins a chat."""
    if not (reveal := last_data(seen, REVEAL)):
        return None
    headline = _("A loop from message %(start)d") if reveal["loop_from"] else _("No loop")
    why = [_("The chat was stopped early.")] if reveal["stopped_early"] else []
    return SeatResult(headline, why, {"start": reveal["loop_from"]})
