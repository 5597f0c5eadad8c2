"""JSON Lines, CSV and Parquet, each written and read a batch of rows at a time."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from analysis.exchange.cells import Type
from analysis.exchange.schema import Column
from scenarios.files.formulas import guarded, unguarded

Batch = list[list[Any]]
Row = dict[str, Any]

LONGEST_ROW = 64_000_000
ARROW_TYPES = {
    Type.TEXT: "string",
    Type.JSON: "string",
    Type.INTEGER: "int64",
    Type.NUMBER: "float64",
    Type.FLAG: "bool",
    Type.TIME: "timestamp[us, tz=UTC]",
}


@dataclass(frozen=True)
class Format:
    write: Callable[[Sequence[Column], Iterable[Batch]], Iterator[bytes]]
    # Raises ValueError.
    read: Callable[[Path], Iterator[Row]]


class Pipe(io.RawIOBase):
    """A file for libraries to write to, which is emptied as they go."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, piece: Any) -> int:
        self._pieces.append(bytes(piece))
        return len(piece)

    def drain(self) -> bytes:
        held, self._pieces = b"".join(self._pieces), []
        return held


def _spelled(moment: datetime) -> str:
    # Always to the microsecond: pandas takes a column's format from its first value.
    return moment.isoformat(timespec="microseconds")


def _write_jsonl(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[bytes]:
    names = [column.name for column in columns]
    times = [column.name for column in columns if column.type == Type.TIME]

    def line(cells: list[Any]) -> bytes:
        row = dict(zip(names, cells, strict=True))
        for name in times:
            row[name] = row[name] and _spelled(row[name])
        return to_json(row) + b"\n"

    for batch in batches:
        raw = b"".join(map(line, batch))
        # Some readers take these for the end of a line.
        for character in "\x85\u2028\u2029":
            raw = raw.replace(character.encode(), b"\\u%04x" % ord(character))
        yield raw


def _read_jsonl(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for line in filter(str.strip, iter(partial(file.readline, LONGEST_ROW), "")):
            if not isinstance(row := json.loads(line), dict):
                raise ValueError("the line is not a JSON object")
            yield row


def _write_csv(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[bytes]:
    spellings: dict[Type, Callable[[Any], Any]] = {
        Type.TEXT: guarded,
        Type.JSON: guarded,
        Type.FLAG: lambda flag: "true" if flag else "false",
        Type.TIME: _spelled,
    }
    spell = [spellings.get(column.type, str) for column in columns]
    # Without the mark, Excel reads UTF-8 as the computer's own code page.
    yield codecs.BOM_UTF8 + _lines([[column.name for column in columns]])
    for batch in batches:
        yield _lines(
            ["" if cell is None else how(cell) for how, cell in zip(spell, row, strict=True)]
            for row in batch
        )


def _lines(rows: Iterable[list[str]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def _read_csv(path: Path) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_ROW)
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            names = next(rows := csv.reader(file, strict=True), [])
            for cells in rows:
                if len(cells) != len(names):
                    raise ValueError(f"it has {len(cells)} cells, not {len(names)}")
                yield {n: unguarded(cell) or None for n, cell in zip(names, cells, strict=True)}
        except csv.Error as error:
            raise ValueError(str(error)) from error


def _write_parquet(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[bytes]:
    # Loaded late: Arrow takes 50 MB that a site which exports nothing can keep.
    import pyarrow as pa
    from pyarrow.json import ParseOptions, ReadOptions, read_json
    from pyarrow.parquet import ParquetWriter

    types = {**ARROW_TYPES, Type.TIME: pa.timestamp("us", "UTC")}
    schema = pa.schema([(column.name, types[column.type]) for column in columns])
    # The footer is held until the end, and would keep each batch's first and last text.
    counted = [column.name for column in columns if not column.masked]
    # Arrow's own allocator is slow to give memory back.
    pool, typed = pa.system_memory_pool(), ParseOptions(explicit_schema=schema)
    options = {"compression": "zstd", "write_statistics": counted, "memory_pool": pool}
    with ParquetWriter(pipe := Pipe(), schema, **options) as out:
        # By way of JSON, since Arrow loads all of pandas to convert a Python list.
        for lines in _write_jsonl(columns, batches):
            whole = ReadOptions(use_threads=False, block_size=len(lines))
            out.write_table(read_json(pa.BufferReader(lines), whole, typed, pool))
            yield pipe.drain()
    yield pipe.drain()


def _read_parquet(path: Path) -> Iterator[Row]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            for group in range(file.num_row_groups):
                yield from file.read_row_group(group).to_pylist()
    except (pa.ArrowException, OSError, OverflowError) as error:
        raise ValueError(str(error)) from error


FORMATS = {
    "jsonl": Format(_write_jsonl, _read_jsonl),
    "csv": Format(_write_csv, _read_csv),
    "parquet": Format(_write_parquet, _read_parquet),
}
