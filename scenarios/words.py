"""Comparing text apart from its case, accents, emphasis and punctuation."""

import re
import unicodedata
from typing import Literal

_STRETCH = re.compile(r".{1,1000}(?=\s|\Z)|.{1,1000}", re.DOTALL)
# A run of Markdown's marks at the edge of a word. Those in 6*8 and snake_case are not emphasis.
_EMPHASIS = re.compile(r"(?<![^\W_])[*_~`]+|(?<![*_~`])[*_~`]++(?![^\W_])")


def without_emphasis(text: str) -> str:
    """Match words in this, since a model may stress any of them: "I am **Claude**"."""
    return _EMPHASIS.sub("", text)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """A stretch at a time, since Python sorts a pile of accents in quadratic time."""
    if len(text) <= 1000 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, stretch) for stretch in _STRETCH.findall(text))


def fold(text: str) -> str:
    """Lower-case words without accents, one space apart."""
    letters = normalized("NFKD", without_emphasis(text).casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"\w+", plain))
