"""Reads fixtures/narrator/<language>/."""

from functools import cache

from narrator.casting import Casting
from rogue_common.paths import CONTENT_DIR
from scenarios.files.case_file import parse_toml
from scenarios.files.text import TextFile
from scenarios.generator import languages

FOLDER = CONTENT_DIR / "fixtures" / "narrator"


@cache
def themes(language: str) -> list[str]:
    path = FOLDER / language / "themes.txt"
    lines = TextFile.read(path).text.splitlines() if path.exists() else []
    return [line.strip() for line in lines if line.strip()]


def can_cast(language: str) -> bool:
    return language in languages() and (FOLDER / language / "casting.toml").exists()


@cache
def casting(language: str) -> Casting:
    path = FOLDER / language / "casting.toml"
    return Casting(language=language, **parse_toml(TextFile.read(path)))
