"""An export as a stream of files, which go to a folder or into a ZIP."""

import hashlib
import zipfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from analysis.exchange import dictionary
from analysis.exchange.schema import ComputedTable, GameTable, SiteTable
from analysis.exchange.source import Source, snapshot
from analysis.exchange.tables import WRITTEN
from games.models import Session
from rogue.exports import cells, manifest
from rogue.exports.formats import FORMATS, Batch, Pipe
from rogue.exports.manifest import Entry, FormatName, Manifest

# A file's name, and its next bytes.
Piece = tuple[str, bytes]


@dataclass
class Export:
    games: QuerySet[Session]
    format: FormatName = "jsonl"
    mask: bool = True
    # Games whose annotations stay behind.
    unannotated: frozenset[UUID] = frozenset()
    # Games whose judges' verdicts and calls stay behind.
    unjudged: frozenset[UUID] = frozenset()
    # Whether the games' branches come too.
    branches: bool = False
    # For the manifest.
    filters: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, Entry] = field(default_factory=dict, init=False)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(self._pieces()) as pieces:
            for name, own in groupby(pieces, itemgetter(0)):
                with (folder / name).open("wb") as file:
                    file.writelines(piece for _, piece in own)

    def zipped(self) -> Generator[bytes]:
        """Advance and close it in one thread: it holds a transaction."""
        method = zipfile.ZIP_STORED if self.format == "parquet" else zipfile.ZIP_DEFLATED
        now = timezone.now().timetuple()[:6]
        with closing(self._pieces()) as pieces, zipfile.ZipFile(pipe := Pipe(), "w") as archive:
            for name, own in groupby(pieces, itemgetter(0)):
                member = zipfile.ZipInfo(name, now)
                member.compress_type, member.external_attr = method, 0o644 << 16
                with archive.open(member, "w", force_zip64=True) as file:
                    for _, piece in own:
                        file.write(piece)
                        yield pipe.drain()
        yield pipe.drain()

    def _pieces(self) -> Generator[Piece]:
        began = timezone.now()
        with snapshot():
            source = Source(
                self.games,
                mask=self.mask,
                unannotated=self.unannotated,
                unjudged=self.unjudged,
                branches=self.branches,
            )
            for table in reversed(WRITTEN):
                yield from self._table(table, source)
        written = Manifest(
            kind=manifest.KIND,
            format_version=manifest.VERSION,
            format=self.format,
            rogue_version=version("rogue"),
            exported_at=began,
            masked=self.mask,
            filters=cells.each_string(self.filters, source.rule.words),
            tables=dict(sorted(self.tables.items())),
        )
        yield dictionary.NAME, dictionary.dictionary(written).encode()
        yield manifest.NAME, f"{written.model_dump_json(indent=2)}\n".encode()

    def _table(
        self, table: GameTable | SiteTable | ComputedTable, source: Source
    ) -> Iterator[Piece]:
        columns = {column.name: column.type.value for column in table.columns}
        name = f"{table.name}.{self.format}"
        entry, digest = (
            Entry(file=name, rows=0, bytes=0, sha256="", columns=columns),
            hashlib.sha256(),
        )

        def counted(batches: Iterable[Batch]) -> Iterator[Batch]:
            for batch in batches:
                entry.rows += len(batch)
                yield batch

        yield name, b""
        for piece in FORMATS[self.format].write(table.columns, counted(source.batches(table))):
            digest.update(piece)
            entry.bytes += len(piece)
            yield name, piece
        entry.sha256 = digest.hexdigest()
        self.tables[table.name] = entry
