"""Word pairs in CSV, read as spreadsheets really save it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from scenarios import limits
from scenarios.files.formulas import guarded_csv, unguarded
from scenarios.files.table import Headings, Record, read_table
from scenarios.files.text import BadFile, TextFile
from scenarios.words import fold

COLUMNS = ("language", "first", "second", "first_aliases", "second_aliases", "active")
HEADINGS = Headings(
    {name.replace("_", ""): name for name in COLUMNS}
    | {"firstword": "first", "secondword": "second", "worda": "first", "wordb": "second"},
    lambda columns: {"first", "second"} <= columns,
    "first and second",
)
_YES = {"yes", "y", "true", "1", "x", "si", "vero"}
_NO = {"no", "n", "false", "0", "falso"}


@dataclass(frozen=True)
class PairRow:
    """A line of the table. `values` holds only the cells that are filled in."""

    values: dict[str, object]
    line: int


def read_pairs(file: TextFile) -> list[PairRow]:
    records = read_table(file, HEADINGS)
    header = next(records)
    columns = _columns(file, header)
    rows = []
    for line, _row, cells in records:
        if not any(cells) or HEADINGS.columns(cells) == columns:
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
        raise BadFile(file.name, "there are no pairs under the headings.", header.line)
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


def _columns(file: TextFile, header: Record) -> list[str]:
    columns = HEADINGS.columns(header.cells)
    for cell, name in zip(header.cells, columns, strict=True):
        if name and columns.count(name) > 1:
            raise BadFile(file.name, f"the heading {name} is there twice.", header.line)
        if not name and "alias" in cell.lower():
            raise BadFile(file.name, f"call “{cell}” first_aliases or second_aliases.", header.line)
    return columns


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
