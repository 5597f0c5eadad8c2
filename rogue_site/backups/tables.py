"""A database's tables as its own migrations describe them, whichever version of Rogue looks."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from datetime import date, time, timedelta
from typing import Any

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_iso_string

# The workers' queue exists on PostgreSQL alone, and a study refills it when it is resumed.
QUEUE_APP = "procrastinate"
BATCH = 500

Migration = tuple[str, str]
Table = type[models.Model]


class BackupError(Exception):
    """Its message is for the operator."""


def applied_migrations() -> list[Migration]:
    return sorted(
        key for key in MigrationLoader(connection).applied_migrations if key[0] != QUEUE_APP
    )


def tables_after(migrations: Iterable[Migration]) -> dict[str, Table]:
    loader = MigrationLoader(None)
    nodes = list(migrations)
    if unknown := [".".join(node) for node in nodes if node not in loader.graph.nodes]:
        raise BackupError(
            f"This data is from another version of Rogue, with the migration {unknown[0]}. "
            "Use that version or a later one."
        )
    state = loader.graph.make_state(nodes, real_apps=loader.unmigrated_apps)
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def columns(table: Table) -> list[Any]:
    fields = table._meta.local_fields
    return [field for field in fields if not isinstance(field, models.GeneratedField)]


def lines_of(table: Table) -> Iterator[bytes]:
    rows = table._base_manager.order_by("pk").values(*(field.attname for field in columns(table)))
    for row in rows.iterator(BATCH):
        yield json.dumps(row, default=_as_text).encode() + b"\n"


def values_in(line: bytes, fields: list[Any]) -> list[Any]:
    """A line of `lines_of`, as parameters for this database."""
    row = json.loads(line)
    return [_for_database(field, row[field.attname]) for field in fields]


def _as_text(value: object) -> str:
    # Django's own encoder would round times to the millisecond.
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return str(value)


def _for_database(field: Any, value: object) -> object:
    if value is None and field.null:
        return None
    return field.get_db_prep_value(field.to_python(value), connection)
