"""One spelling for each number and time: "twenty-one" is 21, "half past nine" is 9:30."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rogue_games.interrogation.language import Language


class Token(NamedTuple):
    text: str
    start: int
    end: int


# Given the words ahead, how many to take and what to put in their place.
Reader = Callable[[Sequence[str], Language], tuple[int, str] | None]
LOOKAHEAD = 8


def rewrite(tokens: Sequence[Token], reader: Reader, language: Language) -> list[Token]:
    texts = [token.text for token in tokens]
    rewritten, at = [], 0
    while at < len(tokens):
        token, taken = tokens[at], 1
        if found := reader(texts[at : at + LOOKAHEAD], language):
            taken, text = found
            token = Token(text, token.start, tokens[at + taken - 1].end)
        rewritten.append(token)
        at += taken
    return rewritten


def read_number(ahead: Sequence[str], language: Language) -> tuple[int, str] | None:
    if ahead[0][0].isdecimal():
        return 1, _digits(ahead[0], language)
    total, last, taken = 0, None, 0
    for count, word in enumerate(ahead, start=1):
        if word in language.joiners and last and last >= 100:
            continue
        parts = _parts(word, language)
        if not parts or not _continues(last, parts[0]):
            break
        for part in parts:
            below = total % part if part >= 100 else 0
            total += (below or 1) * part - below if part >= 100 else part
        last, taken = parts[-1], count
    return (taken, str(total)) if taken else None


def read_time(ahead: Sequence[str], language: Language) -> tuple[int, str] | None:
    if not any(map(str.isdecimal, ahead)):
        return None
    for form, offset in language.clock.items():
        if len(form) > len(ahead) or not _below(ahead[form.index("H")], 25):
            continue
        said = dict(zip(form, ahead, strict=False))
        hour, minutes = said.pop("H"), said.pop("M", "1")
        if all(a == b for a, b in said.items()) and _below(minutes, 60):
            return len(form), _clock(int(hour) * 60 + offset * int(minutes))
    return None


def _digits(text: str, language: Language) -> str:
    if time := re.fullmatch(r"([01]?\d|2[0-4])[:.]([0-5]\d)", text):
        return _clock(int(time[1]) * 60 + int(time[2]))
    return re.sub(rf"{re.escape(language.thousands_separator)}(?=\d{{3}}\b)", "", text)


def _clock(minutes: int) -> str:
    """On a twelve-hour dial, as people say it: 21:00 is nine."""
    hour, minute = minutes // 60 % 12 or 12, minutes % 60
    return f"{hour}:{minute:02}" if minute else str(hour)


def _below(text: str, limit: int) -> bool:
    return len(text) <= 2 and text.isdecimal() and int(text) < limit


def _continues(last: int | None, value: int) -> bool:
    """Twenty-one and two hundred are one number each; nine thirty is two."""
    if last is None or value >= 100 or last >= 100:
        return True
    return last >= 20 and 0 < value < 10


@lru_cache(maxsize=4096)
def _parts(word: str, language: Language) -> tuple[int, ...]:
    """The values of the number words that make up a word, or nothing if it is not a number."""
    if word in language.numbers:
        return (language.numbers[word],)
    if len(word) <= 40:
        for cut in range(len(word) - 2, 2, -1):
            head = language.numbers.get(word[:cut])
            if head and (rest := _parts(word[cut:], language)) and _continues(head, rest[0]):
                return (head, *rest)
    return ()
