"""Finds a table in a CSV file, below any title rows."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scenarios.files.text import BadFile, TextFile
from scenarios.words import fold

HEADINGS_WITHIN = 50
_LONGEST_HEADINGS = 2000


class Record(NamedTuple):
    line: int
    # As a spreadsheet counts: a cell with line breaks in it is still one row.
    row: int
    cells: list[str]


@dataclass(frozen=True)
class Headings:
    """The columns of one kind of table."""

    # Each column by the ways to head it, in lower case and without spaces or underscores.
    names: dict[str, str]
    are_enough: Callable[[set[str]], bool]
    # For errors, as in "first and second".
    wanted: str

    def columns(self, cells: Sequence[str]) -> list[str]:
        """The column that each cell heads, or ""."""
        return [self.names.get(fold(cell[:40]).replace(" ", ""), "") for cell in cells]

    def are(self, cells: Sequence[str]) -> bool:
        return self.are_enough(set(self.columns(cells)))


class NoHeadings(BadFile):
    """The file is readable, but is some other table."""

    def __init__(self, name: str, wanted: str, top_rows: Sequence[Sequence[str]]) -> None:
        self.top_rows = top_rows
        filled = ([cell[:40] for cell in cells if cell.strip()] for cells in top_rows)
        # A title has fewer cells than the headings below it.
        found = ", ".join(f"“{cell}”" for cell in max(filled, key=len, default=[])[:12])
        cause = f"no row has the headings {wanted}."
        super().__init__(name, f"{cause} It is headed {found}." if found else cause)


def has_headings(text: str, headings: Headings) -> bool:
    return any(headings.are(cells) for _delimiter, cells in _top_rows(text))


def read_table(file: TextFile, headings: Headings) -> Iterator[Record]:
    """The row of headings, then each row below it."""
    top_rows = list(_top_rows(file.text))
    for above, (delimiter, cells) in enumerate(top_rows):
        if headings.are(cells):
            return _records(file, delimiter, above)
    raise NoHeadings(file.name, headings.wanted, [cells for _delimiter, cells in top_rows[:5]])


def _top_rows(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each line is sniffed alone, since a title or the | between aliases would mislead."""
    for whole in text.split("\n", HEADINGS_WITHIN)[:HEADINGS_WITHIN]:
        line = whole[:_LONGEST_HEADINGS]
        try:
            delimiter = csv.Sniffer().sniff(line, delimiters=",;\t|").delimiter
        except csv.Error:
            yield "", [line]
        else:
            yield delimiter, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _records(file: TextFile, delimiter: str, above: int) -> Iterator[Record]:
    # Spaces after a closing quote are padding, which the strict reader would refuse.
    padded = rf'((?:^|[{delimiter}]) *+"(?:[^"]|"")*+")(?: +(?=[{delimiter}]|$))?'
    body = re.sub(padded, r"\1", file.text.split("\n", above)[-1], flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    # Excel obeys a first line such as "sep=;" and does not count it as a row.
    line, first_row = above + 1, above + (not file.text.lstrip('"').startswith("sep="))
    try:
        for row, cells in enumerate(reader, first_row):
            yield Record(line, row, [cell.strip() for cell in cells])
            line = above + reader.line_num + 1
    except csv.Error as error:
        cause = "a quotation mark is not closed properly, or a cell is far too long."
        raise BadFile(file.name, cause, line) from error
