"""Cuts streaming text into pieces that can be spoken while the rest is still being written."""

import re
import unicodedata

MAX_PIECE = 240
# The listener waits for the first piece, so it may end at a clause or even a word.
FIRST_CLAUSE = 30
FIRST_PIECE = 70

# Chinese and Japanese put no space after these.
_WIDE_STOPS, _WIDE_COMMAS = "。！？", "、，；"
_CLOSING = r"\"'”’»)\]*_`」』）"
_CLOSERS = f"[{_CLOSING}]*"
_SENTENCE_END = re.compile(rf"[.!?…؟।{_WIDE_STOPS}]{_CLOSERS}$")
_CLAUSE_END = re.compile(rf"[,;:—–،{_WIDE_COMMAS}]{_CLOSERS}$")
# Where a piece may end: at a space, or after punctuation that takes none.
_GAP = re.compile(
    rf"(?P<space>\s)(?=\S)"
    rf"|[{_WIDE_STOPS}{_WIDE_COMMAS}][{_CLOSING}]*(?=[^\s{_WIDE_STOPS}{_CLOSING}])"
)
_ABBREVIATION = re.compile(
    r"(?:^|[\s(\"“*_])(?:"
    r"(?i:mrs?|ms|dr|prof|st|mt|jr|sr|lt|col|gen|sgt|capt|cmdr|insp|rev|vs|approx|dept|fig"
    r"|sig|sigg|sig\.ra|dott|dott\.ssa|prof\.ssa|ing|avv|es|pag)"
    r"|[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]"  # An initial; p.m., e.g., U.S.
    r")\.$"
)
_ABBREVIATION_BEFORE_NUMBER = re.compile(
    r"\b(?:no|nr|n|art|vol|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$", re.IGNORECASE
)
_LIST_NUMBER = re.compile(r"\d{1,2}\.")
_MARKUP = re.compile(
    r"^(?:#+|>+|[-+•]|```\w*)(?:\s|$)"  # What opens a line.
    r"|\]\([^)\s]*\)"  # A link's address.
    r"|</?[a-z]+\s?/?>"
    r"|[*`~\[\]]"
)
_SPOKEN_SYMBOLS = "°№"
# Between two numbers these are no markup.
_SIGN = re.compile(r"(?<=\d)( ?)([*~])\1(?=\d)")
_SIGNS = {"*": "\N{MULTIPLICATION SIGN}", "~": "\N{EN DASH}"}
_LEFT_OUT = "\0"


class Sentences:
    """Gives the same pieces however the text is divided into deltas."""

    def __init__(self) -> None:
        self._pending = ""
        self._first = True

    def feed(self, text_delta: str) -> list[str]:
        # In slices, since each cut copies what is pending.
        starts = range(0, len(text_delta), MAX_PIECE)
        return [piece for at in starts for piece in self._take(text_delta[at : at + MAX_PIECE])]

    def _take(self, text_delta: str) -> list[str]:
        text = (self._pending + text_delta).lstrip()
        self._pending = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", text)
        pieces = []
        while cut := self._cut():
            piece, self._pending = speakable(self._pending[:cut]), self._pending[cut:].lstrip()
            if piece:
                pieces.append(piece)
                self._first = False
        return pieces

    def finish(self) -> list[str]:
        piece = speakable(self._pending)
        self._pending, self._first = "", True
        return [piece] if piece else []

    def _cut(self) -> int:
        """Where the next piece ends, or 0 while that cannot be known."""
        limit = FIRST_PIECE if self._first else MAX_PIECE
        text = self._pending[: limit + 2]
        clause = word = any_gap = 0
        # A gap is judged once the character after it has come.
        for gap in _GAP.finditer(text):
            at = gap.start() if gap["space"] else gap.end()
            if at > limit:
                break
            before, following = text[:at], text[gap.end()]
            if gap[0] == "\n" or _ends_sentence(before, following):
                return at
            any_gap = at
            if len(before) >= FIRST_CLAUSE and _CLAUSE_END.search(before):
                if self._first:
                    return at
                clause = at
            elif not (before[-1].isdigit() or before[-1] == "."):  # "9:30 p.m.", "Dr. Lee"
                word = at
        if len(self._pending.rstrip()) <= limit:
            return 0
        return clause or word or any_gap or limit


def speakable(text: str) -> str:
    """The text without markdown and emoji, which voices read aloud; empty if no word is left."""
    text = _SIGN.sub(lambda sign: _SIGNS[sign[2]], text)
    unmarked = re.sub(r"[_|]", " ", _MARKUP.sub(_LEFT_OUT, text))
    spoken = "".join(each if _is_spoken(each) else _LEFT_OUT for each in unmarked)
    # What is left out must not join two numbers into one.
    apart = re.sub(rf"(?<=\d){_LEFT_OUT}+(?=\d)", " ", spoken)
    words = " ".join(apart.replace(_LEFT_OUT, "").split())
    return re.sub(r" (?=[.,!?](?: |$))", "", words) if any(map(str.isalnum, words)) else ""


def _ends_sentence(before: str, following: str) -> bool:
    if not _SENTENCE_END.search(before) or following.islower():
        return False
    if following.isdigit() and _ABBREVIATION_BEFORE_NUMBER.search(before):
        return False
    return not (_ABBREVIATION.search(before) or _LIST_NUMBER.fullmatch(before))


def _is_spoken(character: str) -> bool:
    if character.isspace() or character in _SPOKEN_SYMBOLS:
        return True
    is_emoji_style = character in "\ufe0e\ufe0f"
    category = unicodedata.category(character)
    return not (is_emoji_style or category in ("So", "Sk", "Me") or category.startswith("C"))
