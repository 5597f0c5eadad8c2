"""Who a socket is, if anyone. A stranger cannot tell a forbidden game from an absent one."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone, translation

from games import absence, replaying
from games.models import Seat, Session, Status
from games.models.seat import digest
from games.rules.game import Game
from games.rules.turns import SPECTATOR
from games.signals import watching_barred
from games.visitors import VISITOR


@dataclass(frozen=True)
class Admitted:
    session: Session
    seat: Seat | None
    game: Game | None

    @property
    def viewer(self) -> str:
        return self.seat.name if self.seat else SPECTATOR


def admit(scope: dict[str, Any]) -> Admitted | None:
    route = scope["url_route"]["kwargs"]
    session = Session.objects.filter(pk=route["session_id"]).exclude(status=Status.WAITING).first()
    if session is None:
        return None
    seat = None
    if route.get("watching"):
        if not _may_be_watched(session):
            return None
    elif seat := _seat_of(scope, session, route.get("token")):
        absence.come_back(seat)
    else:
        return None
    game = replaying.current(session) if session.status == Status.PLAYING else None
    session.seated  # noqa: B018 (read now, since the event loop may not query)
    return Admitted(session, seat, game)


def language_of(scope: dict[str, Any]) -> str:
    """The language of the pages that this browser gets."""
    request = HttpRequest()
    request.COOKIES = scope.get("cookies", {})
    request.META["HTTP_ACCEPT_LANGUAGE"] = _header(scope, b"accept-language")
    return translation.get_language_from_request(request)


def _may_be_watched(session: Session) -> bool:
    return session.public and not any(
        barred for _, barred in watching_barred.send(Session, session=session)
    )


def _seat_of(scope: dict[str, Any], session: Session, token: str | None) -> Seat | None:
    if token:
        valid = session.seats.filter(
            token_digest=digest(token), token_expires_at__gt=timezone.now()
        )
        return valid.first() if settings.ROGUE_SEAT_API else None
    visitor = scope["session"].get(VISITOR)
    if visitor and _is_same_origin(scope):
        return session.seats.filter(visitor=visitor).first()
    return None


def _is_same_origin(scope: dict[str, Any]) -> bool:
    """A browser sends its cookie to us from any site's page; only our own may use it."""
    try:
        origin = urlsplit(_header(scope, b"origin")).netloc
    except ValueError:
        return False
    return bool(origin) and origin.lower() == _header(scope, b"host").lower()


def _header(scope: dict[str, Any], name: bytes) -> str:
    return dict(scope["headers"]).get(name, b"").decode("latin-1")
