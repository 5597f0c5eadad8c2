from typing import Any

from django import template

from games.models import Session
from games.results import result_of
from games.rules.turns import SPECTATOR
from games.setups import tables

register = template.Library()


@register.simple_tag
def table_of(session: Session) -> dict[str, Any]:
    """What the shell around a stage shows."""
    setup = tables()[session.game]
    return {
        "title": setup.title,
        "rules": setup.rules.settings_type.model_validate(session.settings),
        "has_voices": bool(setup.rules.spoken),
        "is_small": not setup.hides_models and session.seats.filter(model__is_small=True).exists(),
    }


@register.simple_tag
def spectators_result(session: Session) -> dict[str, Any] | None:
    return result_of(session, SPECTATOR)
