"""What a game's page asks when its game has gone quiet."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.models import Session
from games.spending import MUST_WAIT
from providers import caps, outage, switches, throttle
from providers.selection import uses_embedded


@require_safe
@never_cache
def status(request: HttpRequest, session_id: UUID) -> JsonResponse:
    """The game itself is not read and its own calls are not counted: they would betray a model."""
    if not outage.is_on():
        with suppress(OperationalError):
            return JsonResponse(_waiting(Session(id=session_id).ledger_key))
    message = gettext("The site cannot save just now. Your game goes on as soon as it can.")
    return JsonResponse({"held": "unavailable", "message": message, "line": 0, "slow": False})


def _waiting(owner: str) -> dict[str, Any]:
    held, limits = caps.holding_back(owner), switches.read()
    message = gettext(MUST_WAIT[held.why]) if held else ""
    if limits.paused:
        message = f"{message} {limits.notice}".strip()
    line = throttle.waiting(besides=owner)
    answer = {"held": held and held.why, "message": message, "line": line, "slow": uses_embedded()}
    return answer | ({"setting": held.setting} if held and held.setting else {})
