"""The queries that every turn makes, in SQL: the ORM takes longer to word them than to run them."""

import json
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

from games.models import Seat, Session
from games.rules.turns import Turn
from providers.models import Endpoint, LanguageModel

M = TypeVar("M", bound=Model)


def session(session_id: UUID, *, lock: bool = False) -> Session:
    # On SQLite a transaction locks everything.
    locking = " FOR UPDATE" if lock and connection.features.has_select_for_update else ""
    return _get(Session, f"id = %s{locking}", session_id.hex)


def seat(session: Session, name: str) -> Seat:
    """With its model and endpoint, if it has them."""
    found = _get(Seat, "session_id = %s AND name = %s", session.id.hex, name)
    if found.model_id:
        found.model = model = _get(LanguageModel, "id = %s", found.model_id)
        model.endpoint = _get(Endpoint, "id = %s", model.endpoint_id)
    return found


def turns(session: Session, start: int = 0) -> list[Turn]:
    sql = """
        SELECT kind, seat, text, data, private, audience, key, fallback FROM games_turn
        WHERE session_id = %s AND position >= %s ORDER BY position
    """
    rows, read = _run(sql, session.id.hex, start), json.loads
    return [
        Turn(kind, seat, text, read(data), read(private), tuple(read(audience)), key, fallback)
        for kind, seat, text, data, private, audience, key, fallback in rows
    ]


def has_act(session: Session, seat: str, act_id: str) -> bool:
    sql = "SELECT 1 FROM games_turn WHERE session_id = %s AND seat = %s AND act_id = %s"
    return bool(_run(sql, session.id.hex, seat, act_id))


def replaced_and_stalled(session: Session, seat: str) -> tuple[bool, bool]:
    """Whether a model plays the seat, and whether any of the game's tasks has stalled."""
    sql = """
        SELECT
            EXISTS(
                SELECT 1 FROM games_seat
                WHERE session_id = %s AND name = %s AND model_id IS NOT NULL
            ),
            EXISTS(SELECT 1 FROM games_task WHERE session_id = %s AND stalls > 0)
    """
    ((replaced, stalled),) = _run(sql, session.id.hex, seat, session.id.hex)
    return bool(replaced), bool(stalled)


def set_role(session: Session, seat: str, role: str) -> None:
    sql = "UPDATE games_seat SET role = %s WHERE session_id = %s AND name = %s"
    _run(sql, role, session.id.hex, seat)


def task_keys(session: Session) -> set[str]:
    sql = "SELECT key FROM games_task WHERE session_id = %s"
    return {key for (key,) in _run(sql, session.id.hex)}


def delete_task(session: Session, key: str) -> None:
    _run("DELETE FROM games_task WHERE session_id = %s AND key = %s", session.id.hex, key)


def any_task_due(now: datetime) -> bool:
    sql = "SELECT 1 FROM games_task WHERE due_at <= %s LIMIT 1"
    return bool(_run(sql, connection.ops.adapt_datetimefield_value(now)))


def insert(row: M) -> M:
    """What `bulk_create` does with one row whose key is a serial number."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _writer(type(row))
    values = [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields]
    ((row.pk,),) = _run(sql, *values)
    row._state.adding, row._state.db = False, database.alias
    return row


def _get(model: type[M], where: str, *values: Any) -> M:
    select, build = _reader(model)
    for row in _run(f"{select} WHERE {where}", *values):
        return build(row)
    raise model.DoesNotExist  # type: ignore[attr-defined]


@cache
def _reader(model: type[Model]) -> tuple[str, Callable[[tuple[Any, ...]], Any]]:
    """The SQL for all of a model's columns, and what makes a row of them into an instance."""
    fields = model._meta.concrete_fields
    names = [field.attname for field in fields]
    columns = [field.get_col(model._meta.db_table) for field in fields]
    converters = [
        (place, convert)
        for place, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]

    def build(row: tuple[Any, ...]) -> Model:
        values, database = list(row), connections[DEFAULT_DB_ALIAS]
        for place, convert in converters:
            values[place] = convert(values[place], columns[place], database)
        return model.from_db(database.alias, names, values)

    quoted = ", ".join(f'"{field.column}"' for field in fields)
    return f"SELECT {quoted} FROM {model._meta.db_table}", build


@cache
def _writer(model: type[Model]) -> tuple[str, list["Field[Any, Any]"]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks}) RETURNING id", fields


def _run(sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []
