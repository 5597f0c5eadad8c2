from collections.abc import Sequence

from games.rules.refusal import gettext_noop as _
from games.rules.results import SeatResult, last_data
from games.rules.turns import REVEAL, Seen
from rogue_games.interrogation.seats import INTERROGATOR


def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
    """No headline names the rogue, so that a share card spoils nothing."""
    if not (reveal := last_data(seen, REVEAL)):
        return None
    caught = reveal["correct"]
    if viewer != INTERROGATOR:
        headline = _("The player caught the rogue") if caught else _("The rogue fooled the player")
        return SeatResult(headline)
    headline = _("You caught the rogue") if caught else _("The rogue is still running")
    name = last_data(seen, "briefing")["agents"][reveal["rogue"]]
    return SeatResult(headline, [_("%(name)s was the rogue.")], {"name": name}, won=caught)
