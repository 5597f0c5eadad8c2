"""The reads that every turn makes, in SQL: the ORM takes longer to word them than to run them."""

import json
from typing import Any
from uuid import UUID

from django.db import connection

from games.models import Seat, Session, Task
from games.rules.turns import Turn
from providers.models import Endpoint, LanguageModel


def session(session_id: UUID, *, lock: bool = False) -> Session:
    # On SQLite a transaction locks everything.
    locking = " FOR UPDATE" if lock and connection.features.has_select_for_update else ""
    sql = f"SELECT * FROM games_session WHERE id = %s{locking}"
    for found in Session.objects.raw(sql, [session_id.hex]):
        return found
    raise Session.DoesNotExist(f"There is no game {session_id}.")


def turns(session: Session, start: int = 0) -> list[Turn]:
    rows = _rows(
        "SELECT kind, seat, text, data, private, audience, key, fallback FROM games_turn"
        " WHERE session_id = %s AND position >= %s ORDER BY position",
        session,
        start,
    )
    read = json.loads
    return [
        Turn(kind, seat, text, read(data), read(private), tuple(read(audience)), key, fallback)
        for kind, seat, text, data, private, audience, key, fallback in rows
    ]


def has_act(session: Session, seat: str, act_id: str) -> bool:
    sql = "SELECT 1 FROM games_turn WHERE session_id = %s AND seat = %s AND act_id = %s"
    return bool(_rows(sql, session, seat, act_id))


def has_model(session: Session, seat: str) -> bool:
    sql = "SELECT 1 FROM games_seat WHERE session_id = %s AND name = %s AND model_id IS NOT NULL"
    return bool(_rows(sql, session, seat))


def seat(session: Session, name: str) -> Seat:
    """With its model and endpoint, if it has them."""
    sql = "SELECT * FROM games_seat WHERE session_id = %s AND name = %s"
    (found,) = Seat.objects.raw(sql, [session.id.hex, name])
    if found.model_id:
        sql = "SELECT * FROM providers_languagemodel WHERE id = %s"
        (model,) = LanguageModel.objects.raw(sql, [found.model_id])
        sql = "SELECT * FROM providers_endpoint WHERE id = %s"
        (model.endpoint,) = Endpoint.objects.raw(sql, [model.endpoint_id])
        found.model = model
    return found


def tasks(session: Session) -> dict[str, Task]:
    """By key, with nothing read but their ids."""
    rows = _rows("SELECT key, id FROM games_task WHERE session_id = %s", session)
    return {key: Task(pk=pk) for key, pk in rows}


def _rows(sql: str, session: Session, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, [session.id.hex, *values])
        return cursor.fetchall()
