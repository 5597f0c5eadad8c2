"""Seats the players and deals."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import get_language_info

from games import leases, record
from games.models import Seat, Session, Status
from games.prompts import languages_of
from games.rules.game import Game, Settings
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.signals import session_starting
from providers.models import LanguageModel


def start(
    rules: type[Game],
    settings: Settings,
    seats: Mapping[str, Seat],
    *,
    session: Session | None = None,
    dealt: dict[str, Any] | None = None,
) -> Session:
    """Begin a game. `session` is a new or waiting one, with its origin and the like filled in."""
    session = session or Session()
    game = rules(settings, session.seed)
    if set(seats) != set(game.seats()):
        raise ValueError(f"{rules.name} has the seats {game.seats()}, not {tuple(seats)}.")
    check_language(rules, settings.language, [seat.model for seat in seats.values() if seat.model])
    with transaction.atomic():
        session.game, session.language = rules.name, settings.language
        session.settings, session.status = settings.stored(), Status.PLAYING
        session_starting.send(Session, session=session, seats=seats)
        session.save()
        for name, seat in seats.items():
            seat.session, seat.name = session, name
        Seat.objects.bulk_create(seats.values())
        leases.release(record.append(session, game.begin(dealt)).jobs)
    return session


def check_language(rules: type[Game], language: str, models: Iterable[LanguageModel]) -> None:
    if language not in languages_of(rules.name):
        raise Refusal("language", _("This game has no prompts in “%(code)s”."), code=language)
    if not all(model.speaks(language) for model in models):
        raise Refusal(
            "language",
            _("This site's model cannot play in %(language)s. Switch to English to play."),
            language=get_language_info(language)["name_translated"],
        )
