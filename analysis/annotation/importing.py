"""Brings labels in from a spreadsheet: all of them, or none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from analysis.annotation.models import FROM_A_SAMPLE, Annotation
from analysis.annotation.rows import BadCell, Defaults, RowReader, game_id
from analysis.annotation.spreadsheet import FILE_BYTES, HEADINGS, Row, read_rows
from games.models import Session
from scenarios.files import pair_table
from scenarios.files.table import NoHeadings
from scenarios.files.text import BadFile, read_bytes
from scenarios.importing import holds_table, is_spreadsheet

READS = "labels as .csv or .xlsx with the headings game, codebook, label, author and source"
# No user name has a space in it.
BY_COMMAND = "rogue import"
MOST_ERRORS = 20
NEW, CHANGED, KNOWN, WITHDRAWN = "new", "changed", "already here", "withdrawn earlier"

_READ = (".csv", ".tsv", ".txt", ".xlsx")
_OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")
_EITHER = "of word pairs (first, second) or of labels (game, label)"


class BadRows(BadFile):
    def __init__(self, name: str, problems: list[str]) -> None:
        more = len(problems) - MOST_ERRORS
        self.problems = problems[:MOST_ERRORS] + [f"And {more:,} more."] * (more > 0)
        super().__init__(name, "\n".join(self.problems))


class Change(NamedTuple):
    row: Row
    annotation: Annotation
    outcome: str


def import_path(path: Path, *, language: str = "") -> list[str]:
    """What `rogue import` prints: nothing, if the path holds nothing of ours."""
    lines = []
    for file in _tables_at(path):
        try:
            rows, warnings = read_rows(file.name, read_bytes(file, FILE_BYTES))
        except NoHeadings as error:
            if not holds_table(file, pair_table.HEADINGS):
                raise NoHeadings(file.name, _EITHER, error.top_rows) from None
            continue
        games = Session.objects.for_research().unsealed()
        changes = import_rows(file.name, rows, games, BY_COMMAND, Defaults())
        lines += [f"{file.name}: {summary(changes)}.", *warnings]
    return lines


@transaction.atomic
def import_rows(
    name: str, rows: Sequence[Row], games: QuerySet[Session], by: str, defaults: Defaults
) -> list[Change]:
    if not rows:
        raise BadFile(name, "no row has a label or a note.")
    games = games.filter(pk__in={game_id(row) for row in rows} - {None}).order_by("pk")
    # With the games locked, two uploads of one file cannot both find its rows new.
    list(games.select_for_update(no_key=True).values_list("pk"))
    wanted = _read(name, rows, RowReader(games, defaults))
    # Blind answers are left out, since “already here” would give one away.
    held = Annotation.objects.filter(~FROM_A_SAMPLE, session__in=games).select_related("code")
    changes = _compare(rows, wanted, held, by)
    added = [change.annotation for change in changes if change.outcome in (NEW, CHANGED)]
    Annotation.objects.filter(pk__in=[new.replaces_id for new in added]).withdraw(by)
    Annotation.objects.bulk_create(added, batch_size=500)
    return changes


def summary(changes: Sequence[Change]) -> str:
    sources = Counter(change.annotation.source for change in changes)
    outcomes = Counter(change.outcome for change in changes)
    kinds = {"person": "people", "model": "models"}
    made = " and ".join(f"{count:,} by {kinds[source]}" for source, count in sources.items())
    return f"{', '.join(f'{count:,} {outcome}' for outcome, count in outcomes.items())} ({made})"


def _tables_at(path: Path) -> list[Path]:
    # An export's own tables are read back whole, by their own importer.
    if path.is_dir() and (path / "manifest.json").exists():
        return []
    found = sorted(path.iterdir()) if path.is_dir() else [path]
    found = [file for file in found if not file.name.startswith((".", "~$"))]
    for file in found:
        if file.suffix.lower() in _OTHER_WORKBOOKS:
            raise BadFile(file.name, "save it as .xlsx or as CSV.")
    tables = [file for file in found if file.is_file() and file.suffix.lower() in _READ]
    # A .txt may be a note.
    return [file for file in tables if is_spreadsheet(file.name) or holds_table(file, HEADINGS)]


def _read(name: str, rows: Sequence[Row], reader: RowReader) -> list[Annotation]:
    found, problems = [], []
    for row in rows:
        try:
            found.append(reader.annotation(row))
        except BadCell as error:
            problems.append(f"{row.place(error.column)}: {error}")
    if problems:
        raise BadRows(name, problems)
    return found


def _compare(
    rows: Sequence[Row], wanted: Sequence[Annotation], held: Iterable[Annotation], by: str
) -> list[Change]:
    """A corrected row replaces the one that the same user imported for that place before."""
    in_file = set(map(_content, wanted))
    known, outdated = {}, defaultdict(list)
    for old in held:
        if not old.withdrawn_at:
            known[_content(old)] = KNOWN
            if old.imported_by == by and old.code and _content(old) not in in_file:
                outdated[_place(old)].append(old)
        else:
            known.setdefault(_content(old), WITHDRAWN)
    changes = []
    for row, new in zip(rows, wanted, strict=True):
        if not (outcome := known.get(_content(new))):
            earlier = outdated[_place(new)]
            new.imported_by, new.replaces = by, earlier.pop(0) if earlier else None
            outcome, known[_content(new)] = CHANGED if new.replaces else NEW, KNOWN
        changes.append(Change(row, new, outcome))
    return changes


def _place(one: Annotation) -> tuple[object, ...]:
    codebook = one.code and one.code.codebook_id
    where = (one.session_id, one.position, one.start, one.end, one.item)
    return (*where, codebook, one.author_name, one.source)


def _content(one: Annotation) -> tuple[object, ...]:
    return (*_place(one), one.code_id, one.note)
