"""A kiosk's visitor leaves with a code in place of a cookie. Their name is that code's digest."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest

from booth.kiosk import kiosk_of
from games import codes
from games.models import Seat
from games.models.seat import digest

CODE = "code"
_PREFIX = "kiosk-"


def name_guest(request: HttpRequest, **signal: Any) -> str | None:
    if not kiosk_of(request):
        return None
    request.session[CODE] = code = codes.new()
    return guest_with(code)


def guest_with(code: str) -> str:
    return _PREFIX + digest(code)[:32]


def hidden_games(**signal: Any) -> Q:
    """They share no link, so one that turns up was found in the kiosk's history."""
    seats = Seat.objects.filter(session=OuterRef("pk"), visitor__startswith=_PREFIX)
    return Q(Exists(seats), public=False)


def hidden_cases(**signal: Any) -> Q:
    # The first test lets SQLite skip the generated cases by an index, which a prefix does not.
    return Q(maker__gt="", maker__startswith=_PREFIX, listed=False)
