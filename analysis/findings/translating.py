"""Findings and counters are kept in English, and put into the reader's language when shown."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from typing import Any

from django.utils.formats import get_format
from django.utils.translation import get_language, gettext, gettext_noop

from games.rules.registry import folder_of, packages
from rogue_common.paths import CONTENT_DIR

# A figure, a difference or an interval, as analysis/reports/figures.py writes them.
_AMOUNT = re.compile(r"[-+−–<>%.,\d]+")
# A label is built of parts, as in "2. person (honest)".
_JOINTS = re.compile(r"(^\d+\. |, | \(|\)$)")
# No report says this now. It stays in the translations for the findings that were frozen with it.
gettext_noop(
    "The study is not complete: %(ended)s of %(planned)s planned games have ended. "
    "The intervals do not allow for stopping when a result looks good."
)


def translated(text: str | Mapping[str, Any]) -> str:
    """Of a text, or of a Sentence that was taken apart. What is not known stays as it is."""
    if isinstance(text, Mapping):
        values = {name: translated(value) for name, value in text["values"].items()}
        return gettext(text["wording"]) % values
    if _AMOUNT.fullmatch(text):
        marks = {".": get_format("DECIMAL_SEPARATOR"), ",": get_format("THOUSAND_SEPARATOR")}
        return "".join(marks.get(character, character) for character in text)
    known = glossary(get_language().partition("-")[0])
    return known.get(text) or "".join(known.get(part, part) for part in _JOINTS.split(text))


@cache
def glossary(language: str) -> dict[str, str]:
    """By the English. Most definitions are docstrings, which gettext's tools cannot collect."""
    games = (folder_of(game) / "translations" for game in packages())
    found: dict[str, str] = {}
    for folder in (CONTENT_DIR / "fixtures" / "measures", *games):
        if (path := folder / f"{language}.toml").is_file():
            found |= tomllib.loads(path.read_text("utf-8-sig"))
    return found
