"""Brings a running game up to date. Turns are only added, so those once read are not read again."""

import threading
from collections import OrderedDict
from functools import partial
from uuid import UUID

from django.db import transaction

from games.models import Session, Turn
from games.rules.game import Game

MOST_KEPT = 2000

_kept: OrderedDict[UUID, Game] = OrderedDict()
_lock = threading.Lock()


def current(session: Session) -> Game:
    """What `session.load()` gives. The database is always asked, as any process may have played."""
    game = _caught_up(session) or session.load()
    keep(session, game)
    return game


def keep(session: Session, game: Game) -> None:
    """Begin from this game next time, unless its turns are rolled back."""
    if game.turns:
        transaction.on_commit(partial(_keep, session.id, game))


def forget(session: Session) -> None:
    transaction.on_commit(partial(_keep, session.id, None))


def _caught_up(session: Session) -> Game | None:
    game = _kept.get(session.id)
    if game is None:
        return None
    count, last = len(game.turns), game.turns[-1]
    since = Turn.objects.filter(session_id=session.id, position__gte=count - 1)
    ends = list(since.values_list("key", "text")[:2])
    # A database that was restored from a backup no longer ends as this process remembers.
    if ends[:1] != [(last.key, last.text)]:
        return None
    if len(ends) == 1:
        return game
    return type(game)(game.settings, game.seed, (*game.turns, *session.history(count)))


def _keep(session_id: UUID, game: Game | None) -> None:
    with _lock:
        _kept.pop(session_id, None)
        if game:
            _kept[session_id] = game
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
