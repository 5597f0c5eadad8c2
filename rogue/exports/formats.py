"""JSON Lines, CSV and Parquet, each written and read a batch of rows at a time."""

import codecs
import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any, Protocol

from pydantic_core import to_json

from rogue.exports.cells import Type
from scenarios.files.formulas import guarded, unguarded

Batch = list[list[Any]]
Row = dict[str, Any]

LONGEST_ROW = 64_000_000
# Of Parquet, which is read a group of rows at a time. An export's groups hold about 2 MB.
LARGEST_GROUP = 100_000_000
_BYTES_A_CELL, _ROWS_AT_ONCE = 8, 500
ARROW_TYPES = {
    Type.TEXT: "string",
    Type.JSON: "string",
    Type.INTEGER: "int64",
    Type.NUMBER: "float64",
    Type.FLAG: "bool",
    Type.TIME: "timestamp[us, tz=UTC]",
}


class Column(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def type(self) -> Type: ...

    @property
    def masked(self) -> bool: ...


@dataclass(frozen=True)
class Format:
    write: Callable[[Sequence[Column], Iterable[Batch]], Iterator[bytes]]
    # Raises ValueError.
    read: Callable[[Path], Iterator[Row]]
    # The bytes that each of its parts unpacks to, found without unpacking it. Raises ValueError.
    sizes: Callable[[Path], Iterable[int]] = lambda path: [path.stat().st_size]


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


def _bounded_lines(file: IO[str]) -> Iterator[str]:
    while line := file.readline(LONGEST_ROW + 1):
        if len(line) > LONGEST_ROW:
            raise ValueError(f"it is longer than {LONGEST_ROW:,} characters")
        yield line


def _read_jsonl(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for line in filter(str.strip, _bounded_lines(file)):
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
            names = next(rows := csv.reader(_bounded_lines(file), strict=True), [])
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
    with _arrow_errors():
        for group, _size in _groups(path):
            for batch in group.to_batches(_ROWS_AT_ONCE):
                yield from batch.to_pylist()


def _parquet_sizes(path: Path) -> Iterator[int]:
    with _arrow_errors():
        yield from (size for _group, size in _groups(path))


def _groups(path: Path) -> Iterator[tuple[Any, int]]:
    """With their sizes. A few bytes can stand for one long text in each of a million rows."""
    from pyarrow import compute, types
    from pyarrow.parquet import ParquetFile, read_metadata

    def checked(size: int) -> int:
        if size > LARGEST_GROUP:
            raise ValueError(f"a group of rows unpacks to over {LARGEST_GROUP // 1_000_000} MB")
        return size

    def repeated(texts: Any) -> int:
        lengths = compute.binary_length(texts.dictionary).take(texts.indices)
        return compute.sum(lengths).as_py() or 0

    # As a dictionary, a repeated text is held once until its rows are asked for.
    with ParquetFile(path, read_dictionary=range(read_metadata(path).num_columns)) as file:
        for column in file.schema_arrow:
            if not (types.is_dictionary(column.type) or types.is_primitive(column.type)):
                raise ValueError(f"no export has a column of the type of “{column.name[:40]}”")
        for number in range(file.num_row_groups):
            stated = file.metadata.row_group(number)
            cells = stated.num_rows * stated.num_columns * _BYTES_A_CELL
            checked(cells + stated.total_byte_size)
            group = file.read_row_group(number)
            texts = (each.chunks for each in group.columns if types.is_dictionary(each.type))
            yield group, checked(cells + sum(map(repeated, chain.from_iterable(texts))))


@contextmanager
def _arrow_errors() -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, OverflowError) as error:
        raise ValueError(str(error)) from error


FORMATS = {
    "jsonl": Format(_write_jsonl, _read_jsonl),
    "csv": Format(_write_csv, _read_csv),
    "parquet": Format(_write_parquet, _read_parquet, _parquet_sizes),
}
