"""Reads the tables' rows from the database, in bounded memory and as of one moment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from analysis.exchange.observations import ObservationRows
from analysis.exchange.schema import JSON, TEXT, Column, ComputedTable, GameTable, SiteTable
from analysis.exchange.tables import OF_LABELLERS, TABLE_NAMED
from analysis.exchange.tables.calls import CALLS, call_ids
from analysis.exchange.tables.games import ENDED
from analysis.exchange.tables.judges import LABELS
from analysis.exchange.tables.measures import MEASUREMENTS
from analysis.privacy import redaction
from games.models import Session
from participants.models import Erasure
from providers import history
from rogue.exports import cells
from rogue.exports.formats import Batch
from rogue_common import locks
from rogue_common.batches import batched
from rogue_common.pseudonyms import pseudonym
from scenarios.models import Scenario

GAMES_AT_ONCE = 100
ROWS_AT_ONCE = 200
BATCH_ROWS, BATCH_CHARACTERS = 5_000, 2_000_000

Ids = Mapping[Any, str]
Writer = Callable[[Any], Any] | None


def exportable(games: QuerySet[Session], *, branches: bool = False) -> QuerySet[Session]:
    """A branch leaves only beside its game, so that it can be erased with it anywhere."""
    chosen = Session.objects.filter(pk__in=games.order_by().values("pk"))
    kept = chosen.exclude(pk__in=Erasure.objects.values("pk"))
    kept = kept.exclude(scenario_version__scenario__in=Scenario.objects.unconsented())
    kept = kept.for_research().filter(status__in=ENDED)
    if not branches:
        return kept
    both = Q(pk__in=kept.values("pk")) | Q(branch_of__in=kept.values("pk"))
    return Session.objects.filter(both, status__in=ENDED)


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did, and no game waits for it."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        # The site's transactions take the write lock as they begin.
        database: Any = connection
        database.ensure_connection()
        mode, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            database.transaction_mode = mode
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            locks.allow_long_transaction()
            yield


class Source:
    """Ask for each table once, those that link to others first."""

    def __init__(
        self,
        games: QuerySet[Session],
        *,
        mask: bool,
        unannotated: Set[UUID],
        unjudged: Set[UUID],
        branches: bool = False,
    ) -> None:
        ordered = exportable(games, branches=branches).order_by("created_at", "id")
        self._games = list(ordered.values_list("pk", flat=True).iterator())
        self.rule = redaction(mask=mask)
        self._needed: dict[str, set[Any]] = defaultdict(set, sessions=set(self._games))
        self._unannotated, self._unjudged = unannotated, unjudged
        self._ids = cache(_ids_of)

    def batches(self, table: GameTable | SiteTable | ComputedTable) -> Iterator[Batch]:
        if isinstance(table, ComputedTable):
            rows = ObservationRows(self.rule, self._unjudged).of(self._games)
        else:
            rows = self._of_games(table) if isinstance(table, GameTable) else self._shared(table)
        long = [place for place, column in enumerate(table.columns) if column.masked]
        batch: Batch = []
        size = 0
        for row in rows:
            batch.append(row)
            size += sum(len(row[place] or "") for place in long)
            if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _of_games(self, table: GameTable) -> Iterator[list[Any]]:
        rows = table.model._default_manager.filter(table.only).order_by(table.game, *table.order)
        if not rows.exists():
            return
        has_calls = any(column.link == "calls" for column in table.own)
        withheld = self._unannotated if table in OF_LABELLERS else ()
        withheld = self._unjudged if table in (LABELS, MEASUREMENTS) else withheld
        judges = {f"judge:{game}" for game in self._unjudged}
        for games in batched([game for game in self._games if game not in withheld], GAMES_AT_ONCE):
            contexts = _contexts(games)
            writers = self._writers(table.own, call_ids(games) if has_calls else {})
            names = [f"{prefix}{game}" for game in games for prefix in table.prefixes]
            names = [name for name in names if name not in judges]
            found: Any = rows.filter(**{f"{table.game}__in": names})
            # As text: making a UUID for each row is slow.
            selected = [Cast(table.game, TextField()), *map(_selected, table.own)]
            found = found.values_list(*selected, *(["request_parts"] if table is CALLS else []))
            for owner, own in groupby(found.iterator(ROWS_AT_ONCE), itemgetter(0)):
                context = contexts[UUID(owner.rpartition(":")[2])]
                stored = (values[1:] for values in own)
                whole = _with_whole_requests(stored) if table is CALLS else stored
                yield from (context + _written(writers, values) for values in whole)

    def _shared(self, table: SiteTable) -> Iterator[list[Any]]:
        writers, rows = self._writers(table.own, {}), table.model._default_manager
        for pks in batched(self._chosen(table), ROWS_AT_ONCE):
            found: Any = rows.filter(**{f"{table.handle}__in": pks})
            found = found.values_list(table.handle, *map(_selected, table.own))
            by_pk = {pk: values for pk, *values in found}
            for pk in pks:
                row = _written(writers, by_pk[pk])
                yield [self._ids(table.name)[pk], *row[1:]] if table.ids else row

    def _chosen(self, table: SiteTable) -> list[Any]:
        rows = table.model._default_manager
        if table.whole:
            return list(rows.order_by(*table.order).values_list("pk", flat=True))
        if table.parent:
            field, parent = table.parent
            pairs = rows.filter(table.only).order_by(*table.order).values_list("pk", field)
            return [pk for pk, owner in pairs.iterator() if owner in self._needed[parent]]
        needed = set(self._needed[table.name])
        for column in (column for column in table.own if column.link == table.name):
            above = dict(rows.exclude(**{column.field: None}).values_list("pk", column.field))
            while more := {above[pk] for pk in needed & above.keys()} - needed:
                needed |= more
        return sorted(needed, key=self._ids(table.name).__getitem__) if needed else []

    def _writers(self, columns: Sequence[Column], calls: Ids) -> list[Writer]:
        return [self._writer(column, calls) for column in columns]

    def _writer(self, column: Column, calls: Ids) -> Writer:
        def linked(pk: Any) -> str | None:
            if name := self._ids(column.link).get(pk):
                self._needed[column.link].add(pk)
            return name

        if column.link:
            return calls.get if column.link == "calls" else linked
        rule = self.rule
        if column.account:
            return lambda who: pseudonym(who, "user") if rule.mask or "@" in who else who
        redact = rule.words if column.masked else rule.figures
        if column.verbatim:
            redact = rule.settings
        write = cells.writer(column.type, redact, rule.by_name)
        if write and (show := column.show):
            return lambda value: write(show(value))
        # Most cells repeat a few short values, such as a seat's name or a turn's kind.
        is_short = column.type == TEXT and not column.masked
        return lru_cache(256)(write) if write and is_short else write or column.show


def _with_whole_requests(rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    """Takes one owner's calls in order, each with its request's parts after its columns."""
    fields, requests = [column.field for column in CALLS.own], history.Requests()
    pk, request = fields.index("id"), fields.index("request")
    for *values, parts in rows:
        values[request] = requests.add(values[pk], values[request], parts)
        yield values


def _ids_of(name: str) -> Ids:
    table = TABLE_NAMED[name]
    assert isinstance(table, SiteTable)
    assert table.ids
    return table.ids()


def _contexts(games: Iterable[Any]) -> dict[Any, list[Any]]:
    rows = Session.objects.filter(pk__in=games).values_list(
        "pk", "game", "origin", "study_game__study__name", "study_game__condition"
    )
    return {pk: [str(pk), *context] for pk, *context in rows}


def _selected(column: Column) -> Any:
    return Cast(column.field, TextField()) if column.type == JSON else column.field


def _written(writers: Sequence[Writer], values: Sequence[Any]) -> list[Any]:
    return [
        value if write is None or value is None else write(value)
        for write, value in zip(writers, values, strict=True)
    ]
