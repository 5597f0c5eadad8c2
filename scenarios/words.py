"""Comparing text apart from its case, accents and punctuation."""

import re
import unicodedata
from typing import Literal

_STRETCH = re.compile(r".{1,1000}(?=\s|\Z)|.{1,1000}", re.DOTALL)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """A stretch at a time, since Python sorts a pile of accents in quadratic time."""
    if len(text) <= 1000 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, stretch) for stretch in _STRETCH.findall(text))


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart."""
    letters = normalized("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"\w+", plain))
