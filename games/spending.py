"""Who pays for a game, whether it may start, and what its players are told when it must wait."""

from collections.abc import Collection, Mapping
from typing import Any

from games.models import Origin, Seat, Session
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from providers import caps, switches, throttle
from providers.errors import HeldBack, Why
from providers.models import LanguageModel

CANNOT_START = {
    Why.PAUSED: _("The site is paused, so no new game can start. Please come back a little later."),
    Why.SITE_CAP: _(
        "The site has used up today's allowance for its model. "
        "New games can start again at midnight UTC."
    ),
    Why.VISITOR_CAP: _(
        "You have played your share for today. Thank you! You can start again at midnight UTC."
    ),
    Why.BUSY: _("The site is busy. Please try again in a minute."),
}
MUST_WAIT = {
    Why.PAUSED: _("The site is paused. Your game is saved, and will go on by itself."),
    Why.SITE_CAP: _(
        "The site has reached today's allowance for its model. Replies wait until there is room, "
        "at the latest midnight UTC. You can still make your own moves."
    ),
    Why.VISITOR_CAP: _(
        "This game has reached a player's share for today. Replies wait until there is room, "
        "at the latest midnight UTC. You can still make your own moves."
    ),
    Why.BUSY: _("The site is busy. Your game will go on shortly."),
}


def check_room(visitors: Collection[str], models: Collection[LanguageModel]) -> None:
    """Raise a Refusal if no game with these models can start now for these visitors."""
    try:
        if switches.read().paused:
            raise HeldBack(Why.PAUSED)
        for endpoint in {model.endpoint for model in models}:
            throttle.check_line(endpoint)
        caps.check_room([caps.payer_named(visitor) for visitor in visitors], models)
    except HeldBack as held:
        raise Refusal(held.why.value, CANNOT_START[held.why], setting=held.setting) from None


def admit(session: Session, seats: Mapping[str, Seat], **signal: Any) -> None:
    """Receives `session_starting`. Games that staff start for models alone are let in, and wait."""
    visitors = {session.sponsor, *(seat.visitor for seat in seats.values())} - {""}
    if session.origin == Origin.ENROLLED:
        check_room([], [])  # Its study pays, so only the pause applies.
    elif visitors or session.has_live_players:
        if not session.is_sequel:
            check_room(visitors, {seat.model for seat in seats.values() if seat.model})
        caps.share_out(session.ledger_key, [caps.payer_named(visitor) for visitor in visitors])
