"""The entrance for programs: one request for a seat, then the same socket that pages use."""

import json
import logging
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from games import rate_limits
from games.models import Origin, Seat, Session
from games.refusals import worded
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setups import setups
from providers.errors import Why
from providers.selection import NoModel

MOST_BYTES = 4096
_STATUSES = {
    "switched_off": 403,
    "not_found": 404,
    "too_long": 413,
    "rate_limited": 429,
    Why.VISITOR_CAP: 429,
    Why.SITE_CAP: 503,
    Why.PAUSED: 503,
    Why.BUSY: 503,
    "no_model": 503,
    "unavailable": 503,
}

logger = logging.getLogger(__name__)


@csrf_exempt
@require_POST
def create_session(request: HttpRequest) -> JsonResponse:
    try:
        return _create(request)
    except Refusal as refusal:
        return _refused(refusal)
    except OperationalError:
        logger.exception("A game was not stored")
        return _refused(Refusal("unavailable", _("That was not saved. Try again.")))


def _refused(refusal: Refusal) -> JsonResponse:
    body = {"code": refusal.code, "message": worded(refusal)}
    if setting := refusal.params.get("setting"):
        body["setting"] = str(setting)
    return JsonResponse(body, status=_STATUSES.get(refusal.code, 400))


def _create(request: HttpRequest) -> JsonResponse:
    if not settings.ROGUE_SEAT_API:
        raise Refusal("switched_off", _("This site does not let programs play."))
    # No cookie is used, but another site's page could still spend a local site's key.
    origin = request.headers.get("Origin")
    if origin and origin.partition("://")[2] != request.get_host():
        raise Refusal("switched_off", _("Pages of other sites cannot start games here."))
    options = _body(request)
    game, voice = options.pop("game", None), options.pop("voice", False)
    language = options.pop("language", settings.LANGUAGE_CODE)
    if not isinstance(game, str) or game not in setups():
        raise _not_one_of("game", *setups())
    if not isinstance(language, str) or language not in dict(settings.LANGUAGES):
        raise _not_one_of("language", *dict(settings.LANGUAGES))
    if not isinstance(voice, bool):
        raise _not_one_of("voice", "true", "false")
    setup = setups()[game]
    options = setup.read_options(options)
    address = request.META.get("REMOTE_ADDR", "")
    rate_limits.count_start(address=address)
    seat, token = Seat.for_program()
    seat.wants_voice = voice
    session = Session(origin=Origin.PROGRAM, language=language)
    # A program has no cookie, so all those at one address are one visitor.
    session.sponsor = rate_limits.network_of(address)
    try:
        session = setup.start(options, [seat], session)
    except NoModel:
        raise Refusal("no_model", _("This site has no language model to play against.")) from None
    socket = f"/ws/games/{session.id}/seat/{token}/"
    return JsonResponse({"id": session.id, "seat": seat.name, "socket": socket}, status=201)


def _body(request: HttpRequest) -> dict[str, Any]:
    raw = request.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise Refusal("too_long", _("The body may hold %(limit)d bytes."), limit=MOST_BYTES)
    try:
        body = json.loads(raw)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise Refusal("malformed", _("The body must be a JSON object."))
    return body


def _not_one_of(name: str, *options: str) -> Refusal:
    template = _("“%(name)s” must be exactly one of: %(options)s.")
    return Refusal("invalid", template, name=name, options=", ".join(options))
