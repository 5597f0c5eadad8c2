"""E-mail addresses and phone numbers, as people write them. Minors' games and exports use it."""

import re

BLOCK = "█"

# Chinese and Japanese put no space around an address.
_LETTER = r"(?:\\u[0-9a-fA-F]{4}|[^\W\u2e80-\ud7ff])"
# A reply may be JSON: the n of a \n before an address is not part of it.
_EMAIL = re.compile(
    rf"(\\[nrt])|{_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}[@＠]{_LETTER}(?:\.?(?:{_LETTER}|-)){{1,200}}"
)
_GAP = r"[ \u00a0\u202f./\u2010-\u2015\u2212\u30fc\uff0d-]"
_DIGITS = re.compile(
    rf"(\\u[0-9a-fA-F]{{4}})|\(?\+?\d(?:(?:\)?{_GAP}?\(?| ?- ?|  )\d){{6,}}",
)
_NOT_A_PHONE = re.compile(
    r"""\(?(?:
      (?:19|20)\d\d ([-./]) [01]?\d \1 [0-3]?\d (?:\ \d\d?)?          # dates, up to their hour
    | [0-3]?\d ([-./]) [0-3]?\d \2 (?:19|20)\d\d (?:\ \d\d?)?
    | (?:1\d|20)\d\d \ ?[-–/]\ ? (?:1\d|20)\d\d                       # 1939-1945
    | [0-2]?\d\.[0-5]\d \ ?[-–]\ ? [0-2]?\d\.[0-5]\d                  # 9.30-10.15
    | [1-9]\d? ([.\ ]) \d{3} \3 \d{3}                                 # 1.250.000
    | [1-9]\d{0,2} 0{4,}                                              # 1000000
    | \d \. \d+                                                       # 3.1415926
    )""",
    re.VERBOSE,
)


def without_contacts(text: str) -> str:
    """A mask is as long as what it hides, so that spans still point at the same words."""
    if "@" in text or "＠" in text:
        text = _EMAIL.sub(_blocked, text)
    return _DIGITS.sub(
        lambda found: found[0] if _NOT_A_PHONE.fullmatch(found[0]) else _blocked(found), text
    )


def _blocked(found: re.Match[str]) -> str:
    return found[1] or BLOCK * len(found[0])
