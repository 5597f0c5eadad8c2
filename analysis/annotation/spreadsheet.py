"""Finds the rows of labels in a CSV file or a workbook, however it was saved."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

from analysis.annotation.decoding import text_of
from providers.text import storable
from scenarios.files.archive import check_compression
from scenarios.files.formulas import unguarded
from scenarios.files.text import BadFile, decode
from scenarios.words import fold

FILE_BYTES = 10_000_000
UNPACKED_BYTES = 50_000_000
ROWS = 10_000
WIDEST = 100
HEADINGS_WITHIN = 50
# Excel's own limits. Each row above the last is read, though the file holds none of them.
LAST_ROW, LONGEST_CELL = 1_048_576, 32_767

COLUMNS = (
    *("game", "turn", "start", "end", "quote", "item"),
    *("codebook", "label", "note", "author", "source"),
)
_HEADINGS = {name: name for name in COLUMNS} | {
    "gameid": "game",
    "session": "game",
    "sessionid": "game",
    "position": "turn",
    "code": "label",
    "labels": "label",
    "notes": "note",
    "authorname": "author",
}
_UNCALCULATED = "\0formula"
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class NoLabels(BadFile):
    """The file is readable, but is some other table."""


class Row(NamedTuple):
    sheet: str
    # As a spreadsheet counts: a cell with line breaks in it is still one row.
    number: int
    cells: dict[str, str]
    letters: dict[str, str]

    def get(self, column: str) -> str:
        return self.cells.get(column, "")

    def place(self, column: str = "") -> str:
        where = f"sheet “{self.sheet}”, row {self.number}" if self.sheet else f"row {self.number}"
        if column in self.letters:
            return f"{where}, column {self.letters[column]} ({column})"
        return f"{where}, column {column}" if column else where


def read_rows(name: str, raw: bytes, language: str = "") -> list[Row]:
    """The rows that hold a label or a note."""
    is_workbook = raw.startswith((_ZIP, _OLD_OFFICE))
    delimiter = "" if is_workbook else _delimiter(name, decode(raw[:100_000]))
    if len(raw) > FILE_BYTES:
        raise BadFile(name, f"it is larger than {FILE_BYTES // 1_000_000} MB. Split it.")
    if is_workbook:
        sheets = _sheets(name, raw)
    else:
        sheets = {"": _records(name, text_of(name, raw, language), delimiter)}
    tables = {title: table for title, table in sheets.items() if _heading_row(table)}
    if not tables:
        raise _no_headings(name)
    rows = [
        row
        for title, table in tables.items()
        for row in _rows(name, title if len(sheets) > 1 else "", table)
    ]
    if len(rows) > ROWS:
        raise _too_many(name)
    return rows


def _rows(name: str, sheet: str, table: dict[int, list[str]]) -> Iterator[Row]:
    from openpyxl.utils import get_column_letter

    top = _heading_row(table)
    columns = _columns(table[top])
    letters = {column: get_column_letter(n) for n, column in enumerate(columns, 1) if column}
    for column in letters:
        if columns.count(column) > 1:
            place = Row(sheet, top, {}, letters).place(column)
            raise BadFile(name, f"{place}: this heading is there twice.")
    for number, cells in table.items():
        if number <= top or (_columns(cells[:1]) == columns[:1] and _columns(cells) == columns):
            continue
        named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        row = Row(sheet, number, {key: _typed(cell) for key, cell in named.items()}, letters)
        for column in (column for column, cell in named.items() if cell == _UNCALCULATED):
            cause = "this formula has no saved value. Open the file in a spreadsheet and save it."
            raise BadFile(name, f"{row.place(column)}: {cause}")
        if any(cells[len(columns) :]):
            cause = "there are more cells than headings. A cell with a separator needs quotes."
            raise BadFile(name, f"{row.place()}: {cause}")
        if row.get("label") or row.get("note"):
            yield row


def _typed(cell: str) -> str:
    return storable(unguarded(cell))


def _columns(cells: Sequence[str]) -> list[str]:
    return [_HEADINGS.get(re.sub("[ _]", "", fold(cell[:40])), "") for cell in cells[:WIDEST]]


def _are_headings(cells: Sequence[str]) -> bool:
    columns = set(_columns(cells))
    return "game" in columns and bool(columns & {"label", "note"})


def _heading_row(table: dict[int, list[str]]) -> int:
    first = islice(table.items(), HEADINGS_WITHIN)
    return next((number for number, cells in first if _are_headings(cells)), 0)


def _delimiter(name: str, text: str) -> str:
    for line in text.split("\n")[:HEADINGS_WITHIN]:
        for delimiter in ",;\t|":
            cells = csv.reader([line[:4000]], delimiter=delimiter, skipinitialspace=True)
            if _are_headings(next(cells, [])):
                return delimiter
    raise _no_headings(name)


def _records(name: str, text: str, delimiter: str) -> dict[int, list[str]]:
    # Excel obeys a first line such as "sep=;" and does not count it as a row.
    text = re.sub(r'\A"?sep=."?\n', "", text)
    # Spaces after a closing quote are padding, which the strict reader would refuse.
    quoted_cell = rf'((?:^|[{delimiter}]) *+"(?:[^"]|"")*+")(?: +(?=[{delimiter}]|$))?'
    text = re.sub(quoted_cell, r"\1", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0

    def counted() -> Iterator[list[str]]:
        nonlocal number
        for cells in reader:
            number += 1
            yield cells

    try:
        return _filled(name, counted())
    except csv.Error as error:
        cause = "a quotation mark is not closed properly, or a cell is far too long."
        raise BadFile(name, f"row {number + 1}: {cause}") from error


def _sheets(name: str, raw: bytes) -> dict[str, dict[int, list[str]]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            check_compression(name, archive)
            if sum(member.file_size for member in archive.infolist()) > UNPACKED_BYTES:
                raise BadFile(name, f"unpacked, it is over {UNPACKED_BYTES // 1_000_000} MB.")
        # It warns of each Excel feature that it would lose on saving.
        with warnings.catch_warnings(action="ignore"):
            written, shown = (
                load_workbook(io.BytesIO(raw), read_only=True, data_only=data_only)
                for data_only in (False, True)
            )
            passed = count(1)
            return {
                sheet.title: _filled(name, _values(name, sheet, shown[sheet.title], passed))
                for sheet in written.worksheets
                if sheet.sheet_state == "visible"
            }
    except BadFile:
        raise
    # A damaged workbook can fail anywhere in the ZIP, XML and openpyxl layers.
    except Exception as error:
        cause = "it is damaged, has a password or is not .xlsx. Save it as .xlsx or as CSV."
        raise BadFile(name, cause) from error


def _values(name: str, written: Any, shown: Any, passed: Iterator[int]) -> Iterator[list[str]]:
    # Some programs state the size of a sheet wrongly.
    written.reset_dimensions()
    shown.reset_dimensions()
    for formulas, values in zip(written.iter_rows(), shown.iter_rows(), strict=True):
        if next(passed) > LAST_ROW:
            raise BadFile(name, f"its sheets run to over {LAST_ROW:,} rows, with the empty ones.")
        yield [
            _UNCALCULATED
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n"
            else _as_text(cell.value)
            for formula, cell in zip(formulas[:WIDEST], values, strict=False)
        ]


def _as_text(value: object) -> str:
    if isinstance(value, str) and len(value) > LONGEST_CELL:
        raise ValueError("No spreadsheet wrote this cell.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")


def _filled(name: str, records: Iterable[list[str]]) -> dict[int, list[str]]:
    table = {}
    for number, cells in enumerate(records, 1):
        if any(cells := [cell.strip() for cell in cells]):
            table[number] = cells
        if len(table) > ROWS + HEADINGS_WITHIN:
            raise _too_many(name) if _heading_row(table) else _no_headings(name)
    return table


def _no_headings(name: str) -> NoLabels:
    return NoLabels(name, "no row has the headings game and label, or game and note.")


def _too_many(name: str) -> BadFile:
    return BadFile(name, f"a file holds at most {ROWS:,} rows. Split it.")
