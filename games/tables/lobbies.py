"""Gathers people for a table. Their pages report in, and that is what moves a lobby on."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from games import record, spending
from games.models import Lobby, Seat, Session, Status
from games.models.lobby import PRESENCE
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.setup import Setup
from games.setups import setups
from games.starting import check_language
from providers.selection import default_model

WAIT = timedelta(minutes=5)
FORGOTTEN = timedelta(days=1)


@transaction.atomic
def open_lobby(setup: Setup, options: Mapping[str, Any], language: str) -> Lobby:
    now = timezone.now()
    Session.objects.filter(status=Status.WAITING, created_at__lt=now - FORGOTTEN).delete()
    session = Session(game=setup.rules.name, language=language, timed=True)
    # Whatever would stop the game is said now, before friends are called.
    model = default_model()
    check_language(setup.rules, language, [model])
    spending.check_room([], [model])
    game = setup.rules(setup.settings(options, session, model), session.seed)
    session.status, session.settings = Status.WAITING, {}
    session.save()
    capacity = len(setup.seats_for_people(game))
    return Lobby.objects.create(
        session=session, options=options, capacity=capacity, fill_at=now + WAIT
    )


def join(lobby: Lobby, visitor: str, *, agreed_to_be_watched: bool) -> None:
    # A guest who has had their share is told alone, and does not hold up the table.
    spending.check_room([visitor], [default_model()])
    with record.locked(lobby.session_id) as session:
        if session.status != Status.WAITING:
            raise Refusal("started", _("This table has already started."))
        if lobby.seated().exclude(visitor=visitor).count() >= lobby.capacity:
            raise Refusal("full", _("Every seat at this table is taken."))
        _wait_afresh(lobby)
        values = {"agreed_to_be_watched": agreed_to_be_watched, "seen_at": timezone.now()}
        lobby.guests.update_or_create(visitor=visitor, defaults=values)
        _start_if_ready(lobby, session)


def report_in(lobby: Lobby, visitor: str, *, start_now: bool = False) -> None:
    with record.locked(lobby.session_id) as session:
        guest = lobby.guests.filter(visitor=visitor)
        if session.status == Status.WAITING and guest.exists():
            _wait_afresh(lobby)
            guest.update(seen_at=timezone.now())
            _start_if_ready(lobby, session, start_now)


def step_out(lobby: Lobby, visitor: str) -> None:
    """The page has closed. The place is kept, uncounted, in case it was only a refresh."""
    lobby.guests.filter(visitor=visitor).update(seen_at=timezone.now() - PRESENCE)


def _wait_afresh(lobby: Lobby) -> None:
    """The first to come back to an empty lobby gets time to be joined."""
    if lobby.fill_at <= timezone.now() and not lobby.present().exists():
        lobby.fill_at = timezone.now() + WAIT
        lobby.save(update_fields=["fill_at"])


def _start_if_ready(lobby: Lobby, session: Session, start_now: bool = False) -> None:
    guests = list(lobby.seated().order_by("pk"))
    if start_now or len(guests) >= lobby.capacity or lobby.fill_at <= timezone.now():
        session.public = all(guest.agreed_to_be_watched for guest in guests)
        people = [Seat.for_person(guest.visitor) for guest in guests]
        setups()[session.game].start(lobby.options, people, session)
        lobby.guests.all().delete()
