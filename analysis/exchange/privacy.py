"""Pseudonyms, and the masking of contact details and keys.

A mask is as long as what it hides, so that spans and marks still point at the same words.
"""

import os
import re
from collections.abc import Iterator
from typing import Any

from django.utils.crypto import salted_hmac

from providers.clients import OPENAI_KEY_VARIABLE
from providers.models import Endpoint, LanguageModel

BLOCK = "█"
# Shorter values are placeholders such as "not-needed".
SHORTEST_KEY = 12

# Chinese and Japanese put no space around an address.
_LETTER = r"(?:\\u[0-9a-fA-F]{4}|[^\W\u2e80-\ud7ff])"
# A reply may be JSON: the n of a \n before an address is not part of it.
_EMAIL = re.compile(
    rf"(\\[nrt])|{_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}[@＠]{_LETTER}(?:\.?(?:{_LETTER}|-)){{1,200}}"
)
_GAP = r"[ \u00a0\u202f./\u2010-\u2015\u2212\u30fc\uff0d-]"
_DIGITS = re.compile(
    rf"(\\u[0-9a-fA-F]{{4}})|\(?\+?\d(?:(?:\)?{_GAP}?\(?| - )\d){{6,}}",
)
_NOT_A_PHONE = re.compile(
    r"""\(?(?:
      (?:19|20)\d\d ([-./]) [01]?\d \1 [0-3]?\d (?:\ \d\d?)?          # dates, up to their hour
    | [0-3]?\d ([-./]) [0-3]?\d \2 (?:19|20)\d\d (?:\ \d\d?)?
    | (?:1\d|20)\d\d \ ?[-–/]\ ? (?:1\d|20)\d\d                       # 1939-1945
    | [0-2]?\d\.[0-5]\d \ ?[-–]\ ? [0-2]?\d\.[0-5]\d                  # 9.30-10.15
    | [1-9]\d? ([.\ ]) \d{3} \3 \d{3}                                 # 1.250.000
    | \d \. \d+                                                       # 3.1415926
    )""",
    re.VERBOSE,
)
_NAMES_A_KEY = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)


def pseudonym(value: str, kind: str = "player") -> str:
    """Keyed by the site's secret. One that came in with an import stays as it is."""
    if not value or re.fullmatch(rf"{kind}-[0-9a-f]{{16}}", value):
        return value
    return f"{kind}-{salted_hmac(f'export.{kind}', value, algorithm='sha256').hexdigest()[:16]}"


def without_contacts(text: str) -> str:
    if "@" in text or "＠" in text:
        text = _EMAIL.sub(_blocked, text)
    return _DIGITS.sub(
        lambda found: found[0] if _NOT_A_PHONE.fullmatch(found[0]) else _blocked(found), text
    )


def known_keys() -> set[str]:
    """The keys in the environment, and any that was typed into a model's parameters."""
    variables = {OPENAI_KEY_VARIABLE, *Endpoint.objects.values_list("key_variable", flat=True)}
    found = [os.environ.get(variable, "").strip() for variable in variables]
    for row in LanguageModel.objects.values("parameters", "thinking_on", "thinking_off"):
        found += _keys_in(dict(row))
    return {key for key in found if len(key) >= SHORTEST_KEY}


def _keys_in(values: dict[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from _keys_in(value)
        elif isinstance(value, str) and _NAMES_A_KEY.search(name):
            yield value


def _blocked(found: re.Match[str]) -> str:
    return found[1] or BLOCK * len(found[0])
