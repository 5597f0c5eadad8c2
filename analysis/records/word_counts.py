"""What can be counted in a text without understanding it."""

import re
from functools import cache

from scenarios.word_lists import read_lists
from scenarios.words import without_emphasis

_SPACED_WORD = re.compile(r"[^\W_]\S*")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_LAUGHING_FACES = "😂🤣😆😹"


def count_words(text: str) -> int:
    """A word is whatever stands between spaces and holds a letter or a digit."""
    return len(_SPACED_WORD.findall(text))


def content_words(text: str) -> set[str]:
    """Words of four letters or more, which leaves out most of a language's grammar."""
    return set(_LONG_WORD.findall(text.casefold()))


def laughs(text: str, language: str) -> int | None:
    """Counts the laughs in a text, or returns None in a language that has no list of them."""
    listed = _listed("laughter", language)
    if not listed:
        return None
    return len(listed.findall(without_emphasis(text))) + sum(map(text.count, _LAUGHING_FACES))


def says_goodbye(text: str, language: str) -> bool | None:
    listed = _listed("goodbyes", language)
    return bool(listed.search(without_emphasis(text))) if listed else None


@cache
def _listed(name: str, language: str) -> re.Pattern[str] | None:
    if not (lists := read_lists("phrases", language)):
        return None
    return re.compile(rf"\b(?:{'|'.join(lists[name])})\b", re.IGNORECASE)
