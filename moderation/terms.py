"""Finds listed terms in a text, through the usual disguises."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

import regex

from scenarios.words import UNSPACED, fold

# Digits and signs for letters, and the Cyrillic letters that look like Latin ones.
_STAND_INS = str.maketrans("013457@$аеорсхуіѕк", "oieastasaeopcxyisk")
_VOWELS = set("aeiou")
_SPELT_OUT = regex.compile(rf"(?<!\S)[^ {UNSPACED}](?: [^ {UNSPACED}]){{2,}}(?!\S)")


class TermList:
    def __init__(self, terms: Iterable[str]) -> None:
        patterns = [pattern for term in terms if (pattern := _pattern(term))]
        self._any = re.compile(rf"(?<!\S)(?:{'|'.join(patterns) or '(?!)'})(?!\S)")

    def find(self, text: str) -> str:
        """The first listed term, as the text has it, or ""."""
        found = self._any.search(_plain(text))
        return found[0][:60] if found else ""


def _plain(text: str) -> str:
    visible = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    words = (
        word.translate(_STAND_INS) if any(map(str.isalpha, word)) else word
        for word in visible.casefold().replace("_", " ").split()
    )
    return _SPELT_OUT.sub(lambda letters: letters[0].replace(" ", ""), fold(" ".join(words)))


def _pattern(term: str) -> str:
    runs = ["".join(run) for _, run in groupby(_plain(term))]
    stem = "".join(map(_stretched, ["", *runs], runs, [*runs[1:], ""]))
    return stem + r"\S*" if stem and term.endswith("*") else stem


def _stretched(before: str, run: str, after: str) -> str:
    """Between vowels, a doubled consonant spells another word, as in “rapped”."""
    letter = re.escape(run[0])
    if len(run) == 1 and run not in _VOWELS and {before[:1], after[:1]} <= _VOWELS:
        return f"{letter}(?:{letter}{{2,}}+)?+"
    return f"{letter}{{{len(run)},}}+"
