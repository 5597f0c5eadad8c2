"""Who a socket is, if anyone. A stranger cannot tell a forbidden game from an absent one."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone, translation

from games import absence, access, replaying
from games.models import Seat, Session, Status
from games.models.seat import digest
from games.rate_limits import network_of
from games.rules.game import Game
from games.rules.turns import SPECTATOR
from games.visitors import VISITOR
from providers import caps


@dataclass(frozen=True)
class Admitted:
    session: Session
    seat: Seat | None
    game: Game | None
    payer: str
    """Whose caps pay for the speech that this socket asks for."""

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
        if not access.may_watch(session):
            return None
    elif seat := _seat_of(scope, session, route.get("token")):
        if not session.leaving_is_final:
            absence.come_back(seat)
    else:
        return None
    game = replaying.current(session) if session.status == Status.PLAYING else None
    session.seated  # noqa: B018 (read now, since the event loop may not query)
    visitor = seat.visitor if seat else _visitor_of(scope)
    # As when a game starts, all those at one address who have no cookie are one visitor.
    payer = caps.payer_named(visitor or network_of(address_of(scope)))
    return Admitted(session, seat, game, payer)


def address_of(scope: dict[str, Any]) -> str:
    return (scope.get("client") or [""])[0]


def language_of(scope: dict[str, Any]) -> str:
    """The language of the pages that this browser gets."""
    request = HttpRequest()
    request.COOKIES = scope.get("cookies", {})
    request.META["HTTP_ACCEPT_LANGUAGE"] = _header(scope, b"accept-language")
    return translation.get_language_from_request(request)


def _seat_of(scope: dict[str, Any], session: Session, token: str | None) -> Seat | None:
    if token:
        valid = session.seats.filter(
            token_digest=digest(token), token_expires_at__gt=timezone.now()
        )
        return valid.first() if settings.ROGUE_SEAT_API else None
    return access.seats_of(_visitor_of(scope)).filter(session=session).first()


def _visitor_of(scope: dict[str, Any]) -> str:
    return scope["session"].get(VISITOR, "") if _is_same_origin(scope) else ""


def _is_same_origin(scope: dict[str, Any]) -> bool:
    """A browser sends its cookie to us from any site's page; only our own may use it."""
    try:
        origin = urlsplit(_header(scope, b"origin")).netloc
    except ValueError:
        return False
    return bool(origin) and origin.lower() == _header(scope, b"host").lower()


def _header(scope: dict[str, Any], name: bytes) -> str:
    return dict(scope["headers"]).get(name, b"").decode("latin-1")
