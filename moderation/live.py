"""Checks words while a game is being played, before anyone else gets them."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from games.models import Origin, Seat, Session
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from moderation import route, screen

_CONTACT_DETAILS = re.compile(r"\w@\w+\.\w|https?://|\bwww\.|\d(?:[ ().-]{0,2}\d){8}", re.I)


async def check_player(session: Session, seat: Seat, action: Any, **signal: Any) -> None:
    checks = await screen.acurrent()
    # What one person says to models alone is checked later, if they share it.
    if not (checks.for_minors or session.public or session.timed):
        return
    text = screen.text_of(_written(dict(action), session))
    if checks.for_minors and _CONTACT_DETAILS.search(text):
        raise Refusal("moderated", _("Leave out e-mail addresses, phone numbers and links."))
    try:
        objection = await checks.objection(text, session.language)
    except route.Unanswered:
        if not checks.for_minors:
            return
        raise Refusal("unavailable", _("That could not be checked just now. Try again.")) from None
    if objection:
        raise Refusal("moderated", _("That cannot be said here. Put it another way."))


async def check_model(session: Session, **signal: Any) -> Callable[[object], None] | None:
    """For minors, a model's reply is held back until it is whole, and read against the list."""
    if session.is_in_a_study or session.origin == Origin.PLAYTEST:
        return None
    checks = await screen.acurrent()

    def check(action: object) -> None:
        if checks.listed_term(screen.text_of(action), session.language):
            raise Refusal("moderated", _("Children are reading. Say it in words fit for them."))

    return check if checks.for_minors else None


def _written(action: Mapping[str, Any], session: Session) -> list[Any]:
    """Without the choice of a seat, so that a vote waits for no provider."""
    values = [value for name, value in action.items() if name != "kind"]
    return [value for value in values if not (isinstance(value, str) and value in session.seated)]
