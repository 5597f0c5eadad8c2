"""Finds the rows of labels in a CSV file or a workbook, however it was saved."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

from providers.text import storable
from scenarios.files.archive import check_compression
from scenarios.files.formulas import unguarded
from scenarios.files.table import HEADINGS_WITHIN, Headings, NoHeadings, read_table
from scenarios.files.text import OFFICE_FILES, BadFile, TextFile

FILE_BYTES = 10_000_000
UNPACKED_BYTES = 50_000_000
ROWS = 10_000
WIDEST = 100
# Excel's own limits. Each row above the last is read, though the file holds none of them.
LAST_ROW, LONGEST_CELL = 1_048_576, 32_767

COLUMNS = (
    *("game", "turn", "start", "end", "quote", "item"),
    *("codebook", "label", "note", "author", "source"),
)
_NAMES = {name: name for name in COLUMNS} | {
    "gameid": "game",
    "session": "game",
    "sessionid": "game",
    "position": "turn",
    "code": "label",
    "labels": "label",
    "notes": "note",
    "authorname": "author",
}
HEADINGS = Headings(
    _NAMES,
    lambda columns: "game" in columns and bool(columns & {"label", "note"}),
    "game and label, or game and note",
)
_UNCALCULATED = "\0formula"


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


def read_rows(name: str, raw: bytes) -> tuple[list[Row], list[str]]:
    """The rows that hold a label or a note, and any warning about how the file was read."""
    if len(raw) > FILE_BYTES:
        raise BadFile(name, f"it is larger than {FILE_BYTES // 1_000_000} MB. Split it.")
    if raw.startswith(OFFICE_FILES):
        sheets, warned = _sheets(name, raw), []
    else:
        file = TextFile.from_bytes(name, raw, FILE_BYTES)
        records = ((record.row, record.cells) for record in read_table(file, HEADINGS))
        sheets, warned = {"": _filled(name, records)}, file.warnings
    tables = {title: table for title, table in sheets.items() if _heading_row(table)}
    if not tables:
        raise _no_headings(name, next(iter(sheets.values()), {}))
    rows = [
        row
        for title, table in tables.items()
        for row in _rows(name, title if len(sheets) > 1 else "", table)
    ]
    if len(rows) > ROWS:
        raise _too_many(name)
    return rows, warned


def _rows(name: str, sheet: str, table: dict[int, list[str]]) -> Iterator[Row]:
    from openpyxl.utils import get_column_letter

    top = _heading_row(table)
    columns = HEADINGS.columns(table[top][:WIDEST])
    letters = {column: get_column_letter(n) for n, column in enumerate(columns, 1) if column}
    for column in letters:
        if columns.count(column) > 1:
            place = Row(sheet, top, {}, letters).place(column)
            raise BadFile(name, f"{place}: this heading is there twice.")
    for number, cells in table.items():
        if number <= top or _are_repeated(columns, cells):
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


def _are_repeated(columns: list[str], cells: list[str]) -> bool:
    """The first cell is tried alone, which is quicker and settles nearly every row."""
    return all(HEADINGS.columns(cells[:width]) == columns[:width] for width in (1, WIDEST))


def _heading_row(table: dict[int, list[str]]) -> int:
    first = islice(table.items(), HEADINGS_WITHIN)
    return next((number for number, cells in first if HEADINGS.are(cells[:WIDEST])), 0)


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
                sheet.title: _filled(
                    name, enumerate(_values(name, sheet, shown[sheet.title], passed), 1)
                )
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


def _filled(name: str, records: Iterable[tuple[int, list[str]]]) -> dict[int, list[str]]:
    table = {}
    for number, cells in records:
        if any(cells := [cell.strip() for cell in cells]):
            table[number] = cells
        if len(table) > ROWS + HEADINGS_WITHIN:
            raise _too_many(name) if _heading_row(table) else _no_headings(name, table)
    return table


def _no_headings(name: str, table: dict[int, list[str]]) -> NoHeadings:
    return NoHeadings(name, HEADINGS.wanted, list(islice(table.values(), 5)))


def _too_many(name: str) -> BadFile:
    return BadFile(name, f"a file holds at most {ROWS:,} rows. Split it.")
