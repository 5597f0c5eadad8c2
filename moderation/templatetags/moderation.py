from django import template
from django.urls import reverse

register = template.Library()


@register.simple_tag(takes_context=True)
def report_url(context: template.Context) -> str:
    """Where to report the game or the case that this page shows, if it shows one."""
    if session := context.get("session"):
        # A replay is shared, so it must not give away the game's own address.
        if session.revealed_at:
            return reverse("report-replay", args=[session.share_token])
        return reverse("report-game", args=[session.pk])
    if case := context.get("scenario"):
        return reverse("report-case", args=[case.slug])
    return ""
