from django import template
from django.db import DatabaseError

from providers import switches
from providers.models import Caps

register = template.Library()


@register.simple_tag
def site_pause() -> Caps | None:
    try:
        caps = switches.read()
    except DatabaseError:
        # An error page must render without the database.
        return None
    return caps if caps.paused else None
