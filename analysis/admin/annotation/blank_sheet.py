"""A sheet to fill in: a row for each turn with words, or for each item of a judge's question."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from django.db.models import QuerySet

from analysis.annotation.models import Codebook, Source
from analysis.annotation.spreadsheet import ROWS
from analysis.judges.items import Line
from analysis.judges.judging import exhibit_of
from analysis.judges.rubrics import slugs_of, source_in
from analysis.privacy import redaction
from analysis.records.record import Record, records
from games.models import Session

GAMES = 100
LONGEST_CELL = 32_000
_TO_FILL = {"codebook": 22, "label": 20, "note": 40, "author": 16, "source": 10}
# With their widths.
_OF_TURNS = {"game": 12, "turn": 6, "speaker": 14, "text": 70, "quote": 24} | _TO_FILL
_OF_ITEMS = {"game": 12, "item": 14, "context": 70, "text": 70} | _TO_FILL
# openpyxl refuses the first of these, and writes the last two into a file that nothing can open.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Table = list[list[str]]


class NoSheet(ValueError):
    """No sheet can be made. The message is worded for a researcher."""


def table_for(games: QuerySet[Session], codebook: Codebook) -> Table:
    found = (
        {"game": str(record.id), "codebook": codebook.slug, **row}
        for record in records(games)
        for row in (_items(record, codebook.rubric) if codebook.rubric else _turns(record))
    )
    rows = list(islice(found, ROWS + 1))
    if not rows:
        raise NoSheet(f"These games hold nothing to label with “{codebook}”.")
    if len(rows) > ROWS:
        raise NoSheet(f"A sheet holds at most {ROWS:,} rows. Choose fewer games.")
    rule = redaction()
    for row in rows:
        row |= {name: rule.words(row[name]) for name in ("context", "text") if name in row}
    columns = list(_OF_ITEMS if codebook.rubric else _OF_TURNS)
    return [columns, *([row.get(name, "")[:LONGEST_CELL] for name in columns] for row in rows)]


def as_workbook(table: Table, codebook: Codebook) -> bytes:
    """The labels are a drop-down list, and a second sheet explains them."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    codes = [[code.name, code.description] for code in codebook.codes.all()]
    guide = [["option", "meaning"], *codes, [], [codebook.title, codebook.instructions]]
    book, wrapped = Workbook(write_only=True), Alignment(wrap_text=True, vertical="top")
    for title, rows, widths in (
        ("Labels", table, [(_OF_TURNS | _OF_ITEMS)[name] for name in table[0]]),
        ("Codebook", guide, [24, 100]),
    ):
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(number)].width = width
        for number, row in enumerate(rows):
            cells = [WriteOnlyCell(sheet, _NOT_XML.sub("", text)) for text in row]
            for cell in cells:
                # Text, so that neither what is there nor what is typed becomes a formula or a date.
                cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
                if number == 0:
                    cell.font = Font(bold=True)
            sheet.append(cells)
    for column, options in (
        ("label", f"Codebook!$A$2:$A${len(codes) + 1}"),
        ("source", f'"{",".join(Source.values)}"'),
    ):
        letter = get_column_letter(table[0].index(column) + 1)
        choice = DataValidation("list", formula1=options, sqref=f"{letter}2:{letter}{len(table)}")
        book["Labels"].data_validations.append(choice)
    book.save(output := io.BytesIO())
    return output.getvalue()


def _turns(record: Record) -> Iterator[dict[str, str]]:
    for turn in record.turns:
        if turn.text:
            yield {"turn": str(turn.position), "speaker": turn.seat, "text": turn.text}


def _items(record: Record, slug: str) -> Iterator[dict[str, str]]:
    for item in source_in(record, slug).items_of(record) if slug in slugs_of(record.game) else []:
        if exhibit := exhibit_of(record, slug, item):
            context, text = ("\n".join(map(_said, p)) for p in (exhibit.context, exhibit.judged))
            yield {"item": item.key, "context": context, "text": text}


def _said(line: Line) -> str:
    return f"{line.who}: {line.text}"
