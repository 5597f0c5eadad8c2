from typing import Any

from django import template
from django.utils.translation import get_language

from booth.guests import CODE
from booth.kiosk import kiosk_of, visit_of
from games.visitors import VISITOR

register = template.Library()


@register.simple_tag(takes_context=True)
def kiosk_visit(context: template.Context) -> dict[str, Any] | None:
    request = context.get("request")
    if not (request and (kiosk := kiosk_of(request))):
        return None
    return {
        "name": visit_of(request),
        "code": request.session.get(CODE),
        "idle_seconds": kiosk.idle_seconds,
        "is_untouched": VISITOR not in request.session and get_language() == kiosk.language,
    }
