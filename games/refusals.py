from django.utils.translation import gettext

from games.rules.refusal import Refusal


def worded(refusal: Refusal) -> str:
    """The refusal in the active language."""
    return gettext(refusal.template) % refusal.params


def status_of(refusal: Refusal) -> int:
    """The HTTP status of a page that gives it."""
    return 429 if refusal.code == "rate_limited" else 409
