"""Checks words while a game is being played, before anyone else gets them."""

from collections.abc import Callable, Mapping
from typing import Any

from games.models import Origin, Seat, Session
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from moderation import provider_api, screen

_NO_CONTACTS = _("Leave out addresses, phone numbers and links.")
_NOT_HERE = _("That cannot be said here. Put it another way.")
_FIT_FOR_CHILDREN = _("Children are reading. Say it in words fit for them.")


async def check_player(session: Session, seat: Seat, action: Any, **signal: Any) -> None:
    checks = await screen.acurrent()
    # What one person says to models alone is checked later, if they share it.
    if not (checks.for_minors or session.public or session.timed):
        return
    text = screen.text_of(_written(dict(action), session))
    if checks.contact(text):
        raise Refusal("moderated", _NO_CONTACTS)
    try:
        objection = await checks.objection(text, session.language)
    except provider_api.Unanswered:
        if not checks.for_minors:
            return
        raise Refusal("unavailable", _("That could not be checked just now. Try again.")) from None
    if objection:
        raise Refusal("moderated", _NOT_HERE)


async def check_model(session: Session, **signal: Any) -> Callable[[object], None] | None:
    """Holds a model's reply back until it is whole, and reads it against the list.

    That is for minors, and wherever strangers may watch what a player can steer a model to say.
    """
    if session.is_in_a_study or session.origin in (Origin.PLAYTEST, Origin.BRANCH):
        return None
    checks = await screen.acurrent()

    def check(action: object) -> None:
        if checks.contact(text := screen.text_of(action)):
            raise Refusal("moderated", _NO_CONTACTS)
        if checks.listed_term(text, session.language):
            raise Refusal("moderated", _FIT_FOR_CHILDREN if checks.for_minors else _NOT_HERE)

    is_steered_in_public = session.public and session.has_live_players
    return check if checks.for_minors or is_steered_in_public else None


def _written(action: Mapping[str, Any], session: Session) -> list[Any]:
    """Without the choice of a seat, so that a vote waits for no provider."""
    values = [value for name, value in action.items() if name != "kind"]
    return [value for value in values if not (isinstance(value, str) and value in session.seated)]
