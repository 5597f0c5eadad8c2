"""Puts a backup into either kind of database: all of it, in one transaction, or nothing."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile, ZipFile

from django.core.management.color import no_style
from django.db import DataError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from pydantic import BaseModel

from rogue_site.backups import tables
from rogue_site.backups.saving import KEY, MANIFEST
from rogue_site.backups.tables import QUEUE_APP, BackupError, Migration, Table

_IN_USE = "The database is in use. Stop the site and its workers first."


class Backup(BaseModel):
    format: Literal[1]
    made_at: str
    key_fingerprint: str
    rows: dict[str, int]
    migrations: list[Migration]
    key: str = ""


def examine(path: Path) -> Backup:
    """Reads the whole file against its checksums."""
    try:
        with ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise BadZipFile(damaged)
            backup = Backup.model_validate_json(archive.read(MANIFEST))
            for name in tables.tables_after(backup.migrations):
                archive.getinfo(f"{name}.jsonl")
            backup.key = archive.read(KEY).decode() if KEY in archive.namelist() else ""
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise BackupError(f"{path} is damaged, or was not made by `rogue backup`.") from error
    return backup


@contextmanager
def alone() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            if cursor.fetchone():
                raise BackupError(_IN_USE)
        else:
            try:
                for step in ("PRAGMA busy_timeout=500", "PRAGMA locking_mode=EXCLUSIVE"):
                    cursor.execute(step)
                cursor.execute("BEGIN EXCLUSIVE")
                cursor.execute("COMMIT")
            except OperationalError as error:
                raise BackupError(_IN_USE) from error
    try:
        yield
    finally:
        connection.close()


def restore(path: Path, backup: Backup) -> None:
    """Leaves the database as old as the backup, to be migrated from there."""
    # SQLite can change its schema in a transaction only if its checks were turned off before.
    with connection.constraint_checks_disabled(), transaction.atomic(), ZipFile(path) as archive:
        _drop_everything()
        executor = MigrationExecutor(connection)
        nodes = executor.loader.graph.nodes
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
        wanted = {nodes[key] for key in backup.migrations}
        executor.migrate(backup.migrations, [step for step in plan if step[0] in wanted])
        restored = tables.tables_after(backup.migrations)
        # A migration may have added rows of its own.
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(restored)))
        if connection.vendor == "postgresql":
            # Migrations leave some checks immediate, and rows may point at rows still to come.
            connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
        for name, table in restored.items():
            with archive.open(f"{name}.jsonl") as lines:
                _load(table, iter(lines))
            if table._base_manager.count() != backup.rows.get(name):
                raise BackupError(f"{name} does not hold the number of rows in the manifest.")
        connection.check_constraints()
        with connection.cursor() as cursor:
            for sql in connection.ops.sequence_reset_sql(no_style(), list(restored.values())):
                cursor.execute(sql)


def _drop_everything() -> None:
    """Rogue's tables, that is. Others in the same database stay."""
    old = tables.tables_after(tables.applied_migrations())
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for name in old:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}")
        if "procrastinate_jobs" in connection.introspection.table_names(cursor):
            cursor.execute("TRUNCATE procrastinate_jobs CASCADE")
    if old:
        MigrationRecorder(connection).migration_qs.exclude(app=QUEUE_APP).delete()


def _load(table: Table, lines: Iterator[bytes]) -> None:
    while batch := list(islice(lines, tables.BATCH)):
        if _refusal(table, batch):
            for line in batch:
                if reason := _refusal(table, [line]):
                    row = json.loads(line)[table._meta.pk.attname]
                    raise BackupError(
                        f"This database cannot hold row {row} of {table._meta.db_table}: {reason}."
                    )


def _refusal(table: Table, lines: list[bytes]) -> str:
    """Insert the rows as they are, past defaults and signals. Returns why not, if not."""
    fields, quoted = tables.columns(table), connection.ops.quote_name
    sql = (
        f"INSERT INTO {quoted(table._meta.db_table)} "
        f"({', '.join(quoted(field.column) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    rows: list[Any] = [tables.values_in(line, fields) for line in lines]
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(sql, rows)
    except DataError as error:
        # SQLite holds texts of any length, and NUL. PostgreSQL does not.
        return str(error).splitlines()[0]
    return ""
