"""Keeps a spreadsheet from running a CSV file's text as a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Where lists are written with semicolons, as in Italy, Excel disregards our quotes: there a cell
# also begins after each semicolon and line break.
_FORMULA = r"""'*[ "]*[=+\-@]"""
_BEGINS_BADLY = re.compile(rf"{_FORMULA}|'*[\t\r]")
_INNER_FORMULA = re.compile(rf"([;\t\r\n])(?={_FORMULA})")
_INNER_GUARD = re.compile(rf"([;\t\r\n])'(?={_FORMULA})")


def guarded(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet could take for a formula."""
    text = _INNER_FORMULA.sub(_with_apostrophe, text)
    return f"'{text}" if _BEGINS_BADLY.match(text) else text


def unguarded(cell: str) -> str:
    if "'" not in cell:
        return cell
    return _INNER_GUARD.sub(r"\1", cell.removeprefix("'") if _BEGINS_BADLY.match(cell) else cell)


def guarded_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """With a byte order mark, without which Excel garbles accents."""
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def _with_apostrophe(found: re.Match[str]) -> str:
    return f"{found[0]}'"
