"""The one way to compare words: guesses, leaks, quotations and names.

`plain` sets aside how a text was typed, `words` its punctuation too, and `fold` also the accents
that people leave off. None drops a mark that spells another word, as in ガラス and カラス.
"""

import re
import unicodedata
from typing import Literal

import regex

_STRETCH = re.compile(r".{1,1000}(?=\s|\Z)|.{1,1000}", re.DOTALL)
# A run of Markdown's marks at the edge of a word. Those in 6*8 and snake_case are not emphasis.
_EMPHASIS = re.compile(r"(?<![^\W_])[*_~`]+|(?<![*_~`])[*_~`]++(?![^\W_])")
# The last four are what a chat template's markers become on their way to a model.
_PUNCTUATION = str.maketrans("‘’“”«»–—‹›⟦⟧", '\'\'""""--<>[]')
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}+")
# In Cyrillic only stress and the dots of ё are left off: й is a letter of its own.
_ACCENTS = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}\p{Common}])\p{M}+"
    r"|(?<=[аеиоуыэюя])\u0301|(?<=е)\u0308"
)
# With no spaces to go by, each of these letters is a word, and so is a run of katakana.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KATAKANA = r"\p{Katakana}ー"
_WORD = regex.compile(
    rf"[[{UNSPACED}]--\p{{P}}]\p{{M}}*|[{_KATAKANA}]+"
    rf"|(?:[[\p{{L}}\p{{N}}]--[{UNSPACED}{_KATAKANA}]]\p{{M}}*)+",
    regex.VERSION1,
)
_LETTER_WITH_MARKS = regex.compile(r"\X")


def plain(text: str) -> str:
    """Without case, emphasis, extra spaces or the shapes of quotation marks."""
    # A text of stars alone is not emphasis.
    return " ".join(_letters(without_emphasis(text).strip() or text).split())


def words(text: str) -> list[str]:
    """The plain words, each with all its marks."""
    return _WORD.findall(plain(text))


def unaccented(text: str) -> str:
    """Plain, and with "café" as "cafe"."""
    if (text := plain(text)).isascii():
        return text
    return normalized("NFC", _ACCENTS.sub("", normalized("NFKD", text)))


def fold(text: str) -> str:
    """The unaccented words, one space apart."""
    return " ".join(_WORD.findall(unaccented(text)))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand together in the text, as whole words."""
    return f" {fold(phrase)} " in f" {fold(text)} "


def places(quote: str, text: str) -> list[tuple[int, int]]:
    """Each span of `text`, as it was written, that is plainly the quote."""
    emphasis = {at for marks in _EMPHASIS.finditer(text) for at in range(*marks.span())}
    letters, spans = [" "], [(0, 0)]
    for written in _LETTER_WITH_MARKS.finditer(text):
        for letter in "" if written.start() in emphasis else _letters(written[0]):
            if not (letter.isspace() and letters[-1] == " "):
                letters.append(" " if letter.isspace() else letter)
                spans.append(written.span())
    found = re.finditer(f"(?=({re.escape(plain(quote))}))", "".join(letters))
    return [(spans[one.start(1)][0], spans[one.end(1) - 1][1]) for one in found if one[1]]


def without_emphasis(text: str) -> str:
    """A model may stress any word: "I am **Claude**"."""
    return _EMPHASIS.sub("", text)


def normalized(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """A stretch at a time, since Python sorts a pile of accents in quadratic time."""
    if len(text) <= 1000 or text.isascii():
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, stretch) for stretch in _STRETCH.findall(text))


def _letters(text: str) -> str:
    if text.isascii():
        return text.lower()
    return normalized("NFKC", _INVISIBLE.sub("", text)).casefold().translate(_PUNCTUATION)
