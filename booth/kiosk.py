"""Which browsers are kiosks, and how one forgets its visitor."""

import secrets
import time

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import auth, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from booth.models import Kiosk
from games import absence, codes
from games.live import announce
from games.models import Seat, Session, Status, Task
from games.models.lobby import Guest
from games.visitors import VISITOR
from providers import caps, switches

COOKIE = "kiosk"
VISIT = "visit"
PAIRING_MINUTES = 10


def kiosk_of(request: HttpRequest) -> Kiosk | None:
    pk = request.get_signed_cookie(COOKIE, default=None)
    return Kiosk.objects.filter(pk=pk).first() if pk else None


def pairing_code(kiosk: Kiosk, periods_ago: int = 0) -> str:
    period = int(time.time()) // (PAIRING_MINUTES * 60) - periods_ago
    return codes.signed("booth.pairing", f"{kiosk.pk}/{period}")


def with_pairing_code(code: str) -> Kiosk | None:
    for kiosk in Kiosk.objects.all():
        if any(secrets.compare_digest(code, pairing_code(kiosk, ago)) for ago in (0, 1)):
            return kiosk
    return None


def make_kiosk(response: HttpResponse, kiosk: Kiosk) -> None:
    response.set_signed_cookie(
        COOKIE,
        str(kiosk.pk),
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    set_language(response, kiosk.language)


def set_language(response: HttpResponse, language: str) -> None:
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.LANGUAGE_COOKIE_SECURE,
    )


def visit_of(request: HttpRequest) -> str:
    """A name for the time between two resets. Pages hold it, so it is not the visitor's own."""
    return request.session.setdefault(VISIT, secrets.token_hex(8))


def forget(request: HttpRequest) -> None:
    if visitor := request.session.get(VISITOR):
        _leave_everything(visitor)
    list(messages.get_messages(request))  # Reading them is what clears their cookie.
    auth.logout(request)


def is_being_answered(visitor: str) -> bool:
    """Whether a game of theirs waits for another seat, and that seat is free to answer.

    People's seats count too, or the answer would betray which seats hold models.
    """
    if not visitor or switches.read().paused:
        return False
    games = _seats(visitor).values("session")
    tasks = Task.objects.filter(session__in=games).exclude(seat__visitor=visitor)
    waiting = Session.objects.filter(pk__in=tasks.values("session"))
    return any(not caps.holding_back(session.ledger_key) for session in waiting)


def _leave_everything(visitor: str) -> None:
    Guest.objects.filter(visitor=visitor).delete()
    # After the reveal, only a judge is still at work, and it may as well finish.
    for seat in _seats(visitor).filter(session__revealed_at=None):
        absence.leave(seat)
        async_to_sync(announce.changed)(seat.session_id)


def _seats(visitor: str) -> QuerySet[Seat]:
    return Seat.objects.filter(visitor=visitor, session__status=Status.PLAYING)
