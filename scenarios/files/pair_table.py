"""Word pairs in CSV, read as spreadsheets really save it."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scenarios import limits
from scenarios.files.formulas import guarded_csv, unguarded
from scenarios.files.text import BadFile, TextFile
from scenarios.words import fold

COLUMNS = ("language", "first", "second", "first_aliases", "second_aliases", "active")
_HEADINGS = {name.replace("_", ""): name for name in COLUMNS} | {
    "firstword": "first",
    "secondword": "second",
}
_YES = {"yes", "y", "true", "1", "x", "si", "vero"}
_NO = {"no", "n", "false", "0", "falso"}


@dataclass(frozen=True)
class PairRow:
    """A line of the table. `values` holds only the cells that are filled in."""

    values: dict[str, object]
    line: int


def read_pairs(file: TextFile) -> list[PairRow]:
    delimiter, header_line, columns = _find_header(file)
    rows = []
    for line, cells in _records(file, delimiter, header_line):
        if not any(cells) or _columns(cells) == columns:
            continue
        if cells[0].startswith("#") and not any(cells[1:]):
            continue
        if any(cells[len(columns) :]):
            cause = "there are more cells than headings. Separate aliases with |."
            raise BadFile(file.name, cause, line)
        padded = cells + [""] * len(columns)
        named = {name: cell for name, cell in zip(columns, padded, strict=False) if name}
        rows.append(PairRow(_values(file, line, named), line))
        if len(rows) > limits.TABLE_ROWS:
            raise BadFile(file.name, f"a file holds at most {limits.TABLE_ROWS:,} pairs.", line)
    if not rows:
        raise BadFile(file.name, "there are no pairs under the headings.", header_line)
    return rows


def write_pairs(pairs: Iterable[object]) -> bytes:
    return guarded_csv([COLUMNS, *(list(cells_of(pair).values()) for pair in pairs)])


def cells_of(pair: object) -> dict[str, str]:
    return {name: _cell(getattr(pair, name)) for name in COLUMNS}


def split_aliases(text: str) -> list[str]:
    names = (" ".join(name.split()) for name in re.split(r"[|\n]", text))
    return list(dict.fromkeys(name for name in names if name))


def _cell(value: str | list[str] | bool) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value if isinstance(value, str) else "|".join(value)


def has_pair_headings(text: str) -> bool:
    return any(_header_lines(text))


def _header_lines(text: str) -> Iterator[tuple[str, int, list[str]]]:
    for number, line in enumerate(text.split("\n", 50)[:50], start=1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:2000]], delimiter=delimiter, skipinitialspace=True), [])
            if {"first", "second"} <= set(_columns(cells)):
                yield delimiter, number, cells


def _find_header(file: TextFile) -> tuple[str, int, list[str]]:
    for delimiter, line, cells in _header_lines(file.text):
        columns = _columns(cells)
        for cell, name in zip(cells, columns, strict=True):
            if name and columns.count(name) > 1:
                raise BadFile(file.name, f"the heading {name} is there twice.", line)
            if not name and "alias" in cell.lower():
                raise BadFile(file.name, f"call “{cell}” first_aliases or second_aliases.", line)
        return delimiter, line, columns
    raise BadFile(file.name, "no line has the headings first and second.", 1)


def _columns(cells: list[str]) -> list[str]:
    return [_HEADINGS.get(re.sub(r"[ _]", "", fold(cell)), "") for cell in cells]


def _records(file: TextFile, delimiter: str, after: int) -> Iterator[tuple[int, list[str]]]:
    # Spaces after a closing quote are padding, which the strict reader would refuse.
    quoted_cell = rf'("(?:[^"]|"")*+")(?: +(?=[{delimiter}]|$))?'
    body = re.sub(quoted_cell, r"\1", file.text, flags=re.MULTILINE)
    lines = [f"{line}\n" for line in body.split("\n")[after:]]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = after + reader.line_num + 1
    except csv.Error as error:
        raise BadFile(file.name, "a quotation mark is not closed properly.", line) from error


def _values(file: TextFile, line: int, cells: dict[str, str]) -> dict[str, object]:
    values: dict[str, object] = {}
    for name, cell in cells.items():
        text = unguarded(cell)
        if not text:
            if name in ("first", "second"):
                raise BadFile(file.name, f"the {name} word is missing.", line)
        elif name.endswith("aliases"):
            values[name] = split_aliases(text)
        elif name == "active":
            if fold(text) not in _YES | _NO:
                raise BadFile(file.name, f"active is “{text}”; write yes or no.", line)
            values[name] = fold(text) in _YES
        elif name == "language":
            values[name] = text.lower()
        else:
            values[name] = " ".join(text.split())
    return values
