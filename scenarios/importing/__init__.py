"""Brings cases and word pairs in from files: all of them, or none."""

from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from scenarios import limits
from scenarios.files.archive import unpack
from scenarios.files.classic import case_name
from scenarios.files.pair_table import HEADINGS
from scenarios.files.table import Headings, has_headings
from scenarios.files.text import BadFile, TextFile, decode, read_bytes
from scenarios.importing.cases import import_cases
from scenarios.importing.change import Change
from scenarios.importing.pairs import import_pairs

READS = (
    "a case as .toml; a case as known_facts_<slug>.txt, truthful_<slug>.txt and "
    "deceitful_<slug>.txt; word pairs as .csv with the headings first and second; "
    "a folder or .zip of these"
)


def is_case(name: str) -> bool:
    return not name.startswith(".") and (name.lower().endswith(".toml") or bool(case_name(name)))


def is_table(name: str) -> bool:
    is_text = name.lower().endswith((".csv", ".tsv", ".txt"))
    return is_text and not name.startswith(".") and not is_case(name)


def is_spreadsheet(name: str) -> bool:
    """Unlike a .txt, which may be a note, it was surely meant to be imported."""
    is_sheet = name.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers"))
    return is_sheet and not name.startswith((".", "~$"))


def files_in(name: str, raw: bytes) -> list[TextFile]:
    if not name.lower().endswith(".zip"):
        return [TextFile.from_bytes(name, raw)]
    files = unpack(name, raw, lambda one: is_case(one) or is_table(one) or is_spreadsheet(one))
    return [
        file
        for file in files
        if is_case(file.name) or is_spreadsheet(file.name) or has_headings(file.text, HEADINGS)
    ]


@transaction.atomic
def import_files(
    files: Sequence[TextFile], *, language: str = "", author: User | None = None
) -> list[Change]:
    """Cases arrive as drafts, or as edits to a working copy. `language` is for files with none."""
    cases = [file for file in files if is_case(file.name)]
    tables = [file for file in files if not is_case(file.name)]
    return [*import_cases(cases, language, author), *import_pairs(tables, language)]


def import_path(path: Path, *, language: str = "") -> list[str]:
    """What `rogue import` prints: nothing, if the path holds nothing of ours."""
    files = [file for found in _ours_at(path) for file in files_in(found.name, read_bytes(found))]
    changes = import_files(files, language=language)
    return [*map(str, changes), *(warning for file in files for warning in file.warnings)]


def _ours_at(path: Path) -> list[Path]:
    if path.is_dir():
        found = sorted([*path.glob("*"), *path.glob(".prompts/*")])
    elif name := case_name(path.name):
        found = sorted(other for other in path.parent.iterdir() if case_name(other.name) == name)
    elif path.suffix.lower() == ".zip":
        return [path]
    else:
        found = [path]
    ours = [
        one for one in found if one.is_file() and (is_case(one.name) or holds_table(one, HEADINGS))
    ]
    if len(ours) > limits.FILES_IN_FOLDER:
        raise BadFile(path.name, f"import at most {limits.FILES_IN_FOLDER:,} files at a time.")
    return ours


def holds_table(path: Path, headings: Headings) -> bool:
    if not is_table(path.name):
        return False
    # Only its top is wanted, and a table of labels may be cut short in mid-letter.
    text, _encoding = decode(path.name, read_bytes(path), errors="replace")
    return has_headings(text, headings)
