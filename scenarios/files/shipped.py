"""Reads the content that comes with Rogue, for a site to load or for a game with no site."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rogue_common.paths import CONTENT_DIR
from scenarios.files.case_file import CaseFile, parse_toml, read_case
from scenarios.files.pair_table import read_pairs
from scenarios.files.text import TextFile

FIXTURES = CONTENT_DIR / "fixtures"

Row = Mapping[str, Any]
# What a game draws from: the rows of a kind, such as "personas", that are in play in a language.
Material = Callable[[str, str], Sequence[Row]]


def shipped_cases(folder: Path = FIXTURES) -> list[CaseFile]:
    return [read_case(TextFile.read(path)) for path in sorted(folder.glob("scenarios/*.toml"))]


def shipped_rows(kind: str, folder: Path = FIXTURES) -> dict[str, list[dict[str, Any]]]:
    """By language."""
    if kind == "word_pairs":
        files = sorted(folder.glob("word_pairs/*.csv"))
        return {p.stem: [row.values for row in read_pairs(TextFile.read(p))] for p in files}
    if kind == "themes":
        return {
            language.name: [
                {"slug": p.stem, **parse_toml(TextFile.read(p))}
                for p in sorted(language.glob("*.toml"))
            ]
            for language in sorted(folder.glob("themes/*/"))
        }
    files = sorted(folder.glob(f"{kind}/*.toml"))
    return {p.stem: parse_toml(TextFile.read(p))[kind] for p in files}


def shipped(kind: str, language: str) -> Sequence[Row]:
    """The `Material` of a site that no curator has touched."""
    return [row for row in shipped_rows(kind).get(language, ()) if row.get("active", True)]
