"""Dictated text. The audio lives as long as its request, and the text is only a draft."""

import logging
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from channels.db import database_sync_to_async as in_database
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from limits import parse

from booth.models import Dictation, Listener
from games import rate_limits
from games.models import Session, Status
from games.refusals import worded
from games.rules.refusal import Refusal
from games.visitors import VISITOR
from moderation import screen
from providers import caps
from providers.errors import HeldBack
from providers.speech import endpoint
from providers.speech.errors import SpeechUnavailable
from providers.speech.transcription import BYTES_A_SECOND, RATE, transcribe
from providers.transport import LOOPBACK

LONGEST_SECONDS = 20
SHORTEST_SECONDS = 0.2
MOST_CHARACTERS = 1000
CLIPS_PER_VISITOR = parse("10 per minute")
CLIPS_PER_GAME = parse("40 per day")

logger = logging.getLogger(__name__)


@require_safe
@never_cache
def offer(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """Who would listen, for the page to tell the player before it opens the microphone."""
    listener = _dictation().listener if _running_game(request, session_id) else Listener.NOBODY
    answer: dict[str, Any] = {"listener": listener, "seconds": LONGEST_SECONDS}
    if listener == Listener.ENDPOINT:
        try:
            host = urlsplit(endpoint.configured().url).hostname
        except SpeechUnavailable:
            return JsonResponse({"listener": Listener.NOBODY})
        answer |= {"host": "" if host in LOOPBACK else host, "rate": RATE}
        answer["csrf"] = get_token(request)
    return JsonResponse(answer)


@require_POST
async def hear(request: HttpRequest, session_id: UUID) -> HttpResponse:
    try:
        session, dictation = await in_database(_admit)(request, session_id)
    except Refusal as refusal:
        return _refused(worded(refusal), 429)
    if len(request.body) > LONGEST_SECONDS * BYTES_A_SECOND:
        message = _("A recording can last %(seconds)d seconds at most.")
        return _refused(message % {"seconds": LONGEST_SECONDS}, 413)
    if len(request.body) < SHORTEST_SECONDS * BYTES_A_SECOND or len(request.body) % 2:
        return _refused(_("That was too short to hear. Try again."), 400)
    try:
        text = await transcribe(
            request.body,
            model=dictation.model,
            language=session.language,
            price_a_minute=dictation.price,
            payer=caps.payer_named(request.session[VISITOR]),
        )
    except HeldBack:
        return _refused(_("The site is paused or at its daily limit. Type instead."), 503)
    except SpeechUnavailable as error:
        logger.warning("A recording was not transcribed. %s", error)
        return _refused(_("That could not be transcribed. Try again, or type it."), 502)
    return JsonResponse({"text": " ".join(text.split())[:MOST_CHARACTERS]})


def _admit(request: HttpRequest, session_id: UUID) -> tuple[Session, Dictation]:
    session, dictation = _running_game(request, session_id), _dictation()
    if session is None or dictation.listener != Listener.ENDPOINT:
        raise Http404
    rate_limits.count(CLIPS_PER_VISITOR, f"clips:{request.session[VISITOR]}")
    rate_limits.count(CLIPS_PER_GAME, f"clips:{session_id}:{request.session[VISITOR]}")
    return session, dictation


def _dictation() -> Dictation:
    """A child's voice is sent nowhere."""
    return Dictation(listener=Listener.NOBODY) if screen.current().for_minors else Dictation.get()


def _running_game(request: HttpRequest, session_id: UUID) -> Session | None:
    own = Session.objects.of_visitor(request.session.get(VISITOR, ""))
    running = own.filter(status=Status.PLAYING, revealed_at=None)
    return running.filter(pk=session_id).first()


def _refused(message: str, status: int) -> JsonResponse:
    return JsonResponse({"error": message}, status=status)
