"""Reads fixtures/skeletons/<language>/: themes, and skeletons where the language has them."""

from functools import cache
from pathlib import Path
from typing import Any

from narrator.skeletons import Skeleton
from rogue_common.paths import CONTENT_DIR
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile

FOLDER = CONTENT_DIR / "fixtures" / "skeletons"


@cache
def themes(language: str) -> list[str]:
    path = FOLDER / language / "themes.txt"
    lines = TextFile.read(path).text.splitlines() if path.exists() else []
    return [line.strip() for line in lines if line.strip()]


@cache
def skeletons(language: str) -> list[Skeleton]:
    folder = FOLDER / language
    return [
        Skeleton(slug=path.stem, casting=_toml(folder / "casting.toml"), **_toml(path))
        for path in sorted(folder.glob("cases/*.toml"))
    ]


def _toml(path: Path) -> Any:
    return parse_toml(TextFile.read(path))
