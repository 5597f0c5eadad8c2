from django import template
from django.conf import settings
from django.db import DatabaseError

from games import access
from providers import switches
from providers.models import Caps
from providers.selection import NoModel, default_model

register = template.Library()


@register.simple_tag
def site_pause() -> Caps | None:
    try:
        caps = switches.read()
    except DatabaseError:
        # An error page must render without the database.
        return None
    return caps if caps.paused else None


@register.simple_tag
def is_watching_open() -> bool:
    """Whether this site lists other people's games."""
    try:
        return access.may_watch()
    except DatabaseError:
        return False


@register.simple_tag
def languages_instead_of(language: str) -> list[str]:
    """Where the site's model cannot play in this language, those in which it can."""
    try:
        model = default_model()
    except NoModel:
        return []
    if model.speaks(language):
        return []
    return [code for code, _ in settings.LANGUAGES if model.speaks(code)]
