"""A viewer's result, from the stored turns and in the active language."""

from collections.abc import Sequence

from django.utils.translation import gettext

from games.models import Session
from games.rules.frames import Frame
from games.rules.registry import games
from games.rules.turns import Seen, view


def result_of(session: Session, viewer: str) -> Frame | None:
    return result_in(session, view(session.history(), viewer), viewer)


def result_in(session: Session, seen: Sequence[Seen], viewer: str) -> Frame | None:
    """From a view that is already at hand."""
    result = games()[session.game].result_for(seen, viewer)
    if result is None:
        return None
    headline, *why = (gettext(text) % result.values for text in (result.headline, *result.why))
    return {"won": result.won, "headline": headline, "why": " ".join(why)}
