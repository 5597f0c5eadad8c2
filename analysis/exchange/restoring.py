"""Reads Rogue's own export back. What is here already stays, so a second import adds nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import UUID

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, models, transaction
from django.db.models import Model

from analysis.exchange.erased_rows import Gone
from analysis.exchange.schema import Clash, Column, GameTable, SiteTable
from analysis.exchange.tables import TABLE_NAMED, TABLES
from analysis.exchange.tables.calls import CALLS, call_ids
from analysis.exchange.tables.consent import TOMBSTONES
from analysis.exchange.tables.games import SESSIONS
from analysis.judges.upgrading import upgrade
from analysis.studies.models import IMPORTED, Study
from games.models import Origin
from games.rules.registry import games
from participants import erasing, erasing_again, tombstones
from rogue.exports import cells, manifest
from rogue.exports.formats import FORMATS, Row
from rogue.exports.manifest import Entry, Manifest
from scenarios.files.text import BadFile
from scenarios.shipped import load_shipped

ROWS_AT_ONCE, CHARACTERS_AT_ONCE = 500, 5_000_000
ELSEWHERE = "Import into a site of its own, by setting ROGUE_DATA_DIR to a new folder."

# Rows with their numbers in the file.
Numbered = list[tuple[int, Row]]


@transaction.atomic
def restore(folder: Path, most_bytes: int | None = None) -> list[str]:
    """What `rogue import` prints. Raises BadFile."""
    found = manifest.verified(folder)
    if most_bytes:
        _check_size(folder, found, most_bytes)
    # A draft with a shipped case's slug would keep that case from ever being published here.
    load_shipped()
    site, lines = _Site(), []

    def batches(name: str) -> Iterator[Numbered]:
        if entry := found.tables.get(name):
            yield from _batches(folder / entry.file, entry, found.format)

    if (entry := found.tables.get(TOMBSTONES.name)) and entry.rows:
        new = site.load_tombstones(entry, batches(TOMBSTONES.name))
        lines.append(f"{TOMBSTONES.name}: {new:,} new, {entry.rows - new:,} here already")
        if new and (count := erasing_again.honour()):
            lines.append(f"Games of this site that are now erased or withdrawn: {count:,}.")
    site.gone = Gone(lambda name: (row for batch in batches(name) for _, row in batch))
    for table in TABLES:
        if table is not TOMBSTONES and (entry := found.tables.get(table.name)) and entry.rows:
            new, kept = site.load(table, entry, batches(table.name))
            lines.append(f"{table.name}: {new:,} new, {kept - new:,} here already")
    erasing.spare_returned_games()
    if site.gone.games:
        lines.append(f"Games left out, as erased or withdrawn since: {site.gone.games:,}.")
    try:
        connection.check_constraints([table.model._meta.db_table for table in TABLES])
    except DatabaseError as error:
        raise BadFile(manifest.NAME, f"a row points at one that is not there ({error}).") from error
    upgrade(apps)
    return [*(lines or ["The export holds no games."]), *_notes(found, site)]


def _check_size(folder: Path, found: Manifest, most_bytes: int) -> None:
    total = 0
    for entry in found.tables.values():
        try:
            for size in FORMATS[found.format].sizes(folder / entry.file):
                if (total := total + size) > most_bytes:
                    break
        except ValueError as error:
            raise BadFile(entry.file, f"it cannot be read: {error}.") from error
        if total > most_bytes:
            cause = f"with it, the export unpacks to more than {most_bytes // 1_000_000:,} MB."
            raise BadFile(entry.file, f"{cause} Use `rogue import` on the server.")


def _batches(path: Path, entry: Entry, form: str) -> Iterator[Numbered]:
    batch: Numbered = []
    number = size = 0
    try:
        for number, row in enumerate(FORMATS[form].read(path), 1):
            batch.append((number, row))
            size += sum(len(cell) for cell in row.values() if isinstance(cell, str))
            if len(batch) == ROWS_AT_ONCE or size > CHARACTERS_AT_ONCE:
                yield batch
                batch, size = [], 0
    except (ValueError, RecursionError) as error:
        raise BadFile(entry.file, f"row {number + 1} cannot be read: {error}.") from error
    if number != entry.rows:
        raise BadFile(entry.file, f"it has {number:,} rows, and the manifest says {entry.rows:,}.")
    yield batch


class _Site:
    def __init__(self) -> None:
        # Primary keys by table, then by id.
        self.pks: dict[str, dict[str, Any]] = {}
        self.games: set[UUID] = set()
        self.new_games: set[UUID] = set()
        self.gone: Gone

    def load_tombstones(self, entry: Entry, batches: Iterator[Numbered]) -> int:
        """How many were new."""
        stones = {}
        for number, row in chain.from_iterable(batches):
            with _at(entry.file, number):
                values = self._values(TOMBSTONES, list(TOMBSTONES.own), row)
                if not (values["subject"] and values["wish"]):
                    raise ValueError("it lacks its subject or its wish")
            stones[values["subject"], values["wish"]] = values["asked_at"]
        return tombstones.add(stones)

    def load(
        self, table: GameTable | SiteTable, entry: Entry, batches: Iterator[Numbered]
    ) -> tuple[int, int]:
        """How many rows were new, of how many that may come in."""
        columns = [c for c in table.own if c.name in entry.columns and not c.derived]
        # A row may point at a later one of its own table.
        inward = [column for column in columns if column.link == table.name]
        outward = [column for column in columns if column.link != table.name]
        added: list[tuple[int, Row]] = []
        count = kept = 0
        self._learn(table)
        for whole in batches:
            batch = [(number, row) for number, row in whole if self.gone.spares(row)]
            kept += len(batch)
            try:
                new = self._add(table, outward, batch, entry.file)
            except DatabaseError as error:
                cause = f"rows {batch[0][0]} to {batch[-1][0]} cannot be stored ({error})."
                raise BadFile(entry.file, cause) from error
            count += len(new)
            added += new if inward else []
        self._learn(table)
        for number, row in added:
            with _at(entry.file, number):
                pk = self.pks[table.name][row[table.own[0].name]]
                table.model._default_manager.filter(pk=pk).update(
                    **self._values(table, inward, row)
                )
        return count, kept

    def _learn(self, table: GameTable | SiteTable) -> None:
        if isinstance(table, SiteTable) and table.ids:
            self.pks[table.name] = {name: pk for pk, name in table.ids().items()}

    def _add(
        self, table: GameTable | SiteTable, columns: list[Column], batch: Numbered, file: str
    ) -> Numbered:
        if any(column.link == "calls" for column in table.own):
            sessions = {cells.sound(str(row.get("session_id"))) for _, row in batch}
            self.pks["calls"] = {name: pk for pk, name in call_ids(sessions).items()}
        made = []
        for number, row in batch:
            with _at(file, number):
                made.append(self._instance(table, columns, row))
        new, unsaved = [], []
        stored = self._stored(table, [row for _, row in batch], made)
        for (number, row), instance, pk in zip(batch, made, stored, strict=True):
            if pk is None:
                new.append((number, row))
            if table.settle:
                with _at(file, number):
                    where = {getattr(table, "handle", "pk"): pk}
                    here = None if pk is None else table.model._default_manager.get(**where)
                    table.settle(instance, here)
            elif pk is None:
                unsaved.append(instance)
        table.model._default_manager.bulk_create(unsaved)
        if table is SESSIONS:
            self.games.update(session.pk for session in made)
            self.new_games.update(session.pk for session in unsaved)
        return new

    def _stored(self, table: GameTable | SiteTable, rows: list[Row], made: list[Any]) -> list[Any]:
        """For each row, None if it is new, and otherwise the primary key of what stands for it."""
        if table is CALLS or (isinstance(table, SiteTable) and table.ids):
            return [self.pks[table.name].get(str(row.get(table.own[0].name))) for row in rows]
        if not table.key:
            return [None if each.session_id in self.new_games else each.session_id for each in made]
        keys = [tuple(getattr(each, name) for name in table.key) for each in made]
        near = table.model._default_manager.filter(**{f"{table.key[0]}__in": {k[0] for k in keys}})
        here = {tuple(key): pk for pk, *key in near.values_list("pk", *table.key)}
        return [here.get(key) for key in keys]

    def _instance(self, table: GameTable | SiteTable, columns: list[Column], row: Row) -> Model:
        values = {**self._values(table, columns, row), **table.fixed}
        if isinstance(table, GameTable):
            game = UUID(str(row.get("session_id")))
            if table is SESSIONS:
                if row.get("game") not in [*games()] or row.get("origin") not in Origin.values:
                    raise ValueError("this release does not know its game or its origin")
                values |= {"id": game, "game": row["game"], "origin": row["origin"]}
            elif game not in self.games:
                raise ValueError(f"the game {game} is not in this export")
            elif table is CALLS:
                values["owner"] += str(game)
            elif table.game == "session_id":
                values["session_id"] = game
        return table.model(**values)

    def _values(self, table: GameTable | SiteTable, columns: list[Column], row: Row) -> Row:
        values = {}
        for column in columns:
            try:
                field = _field(table.model, column.field)
                values[column.field] = self._value(column, field, row.get(column.name))
            except (ValueError, ArithmeticError, RecursionError, ValidationError) as error:
                cause = error.messages[0] if isinstance(error, ValidationError) else error
                raise ValueError(f"{column.name}: {cause}") from error
        return values

    def _value(self, column: Column, field: Any, cell: Any) -> Any:
        if cell is None:
            if field.null:
                return None
            if not field.empty_strings_allowed:
                raise ValueError("it is missing")
        value = cells.read(column.type, "" if cell is None else cell)
        if column.link:
            if value not in self.pks.get(column.link, {}):
                raise ValueError(f"“{value}” is not in {column.link}")
            return self.pks[column.link][value]
        if column.keep:
            value = column.keep(value)
        return value if isinstance(value, Model) else _fitted(field, value)


def _fitted(field: Any, value: Any) -> Any:
    """SQLite would store anything."""
    if isinstance(field, models.JSONField):
        shape = field.default if field.default in (dict, list) else (dict, list)
        if not isinstance(value, shape):
            raise ValueError("the JSON has the wrong shape")
        return value
    value = field.to_python(value)
    field.run_validators(value)
    if field.choices and value and value not in dict(field.flatchoices):
        raise ValueError(f"this release does not know “{value}”")
    return value


@cache
def _field(model: type[Model], name: str) -> Any:
    return next(field for field in model._meta.fields if name in (field.attname, field.name))


@contextmanager
def _at(file: str, number: int) -> Iterator[None]:
    try:
        yield
    except Clash as error:
        raise BadFile(file, f"{error}. {ELSEWHERE}") from error
    except (ValueError, KeyError) as error:
        raise BadFile(file, f"row {number}: {str(error).rstrip('.')}.") from error


def _notes(found: Manifest, site: _Site) -> Iterator[str]:
    for name, entry in found.tables.items():
        known = {column.name for column in TABLE_NAMED[name].columns} if name in TABLE_NAMED else ()
        if unknown := [column for column in entry.columns if column not in known]:
            yield f"Skipped, as this release does not know them: {', '.join(unknown)} of {name}."
    if found.masked:
        yield "Contact details and user names in this export are masked, and stay so."
    if site.new_games:
        yield "The games keep their origins, and so count in this site's figures."
        for study in Study.objects.filter(runner=IMPORTED):
            if study.plan.public:
                yield f"The report of “{study}” is public here too, as its plan says."
