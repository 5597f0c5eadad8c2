from typing import Any

from django import template
from django.utils.translation import get_language

from games.visitors import VISITOR
from participants import consent
from participants.models import ConsentForm

register = template.Library()


@register.inclusion_tag("participants/card.html", takes_context=True)
def consent_card(context: template.Context) -> dict[str, Any]:
    """The question, for a browser that has not answered the form in force."""
    request = context["request"]
    visitor = request.session.get(VISITOR, "")
    if (visitor and consent.standing(visitor)) or consent.is_barred(visitor, request):
        return {}
    return {
        "form": ConsentForm.objects.in_force(get_language()),
        "next": request.get_full_path(),
        "is_again": bool(visitor) and consent.can_withdraw(visitor),
    }
