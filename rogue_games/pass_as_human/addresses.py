"""Who gets a message. The one rule: an address that is missing or impossible reaches nobody."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from games.rules.fields import Actor, Text

ALL = "all"
MISSING = "missing"
IMPOSSIBLE = "impossible"

_EVERYONE = {ALL, "everyone", "everybody", "tutti"}
_FILLER = {"to", "seat", "seats", "and", "a", "per", "posto", "posti", "e"}
# Anything but these marks is part of a word, so that "2-4" or "-2" names no seat.
_WORD = re.compile(r"[^\s,;:.&#@_*\"'\[\]()]+")
_HEADER = re.compile(r"[*\[(]*(?:to|per)\**:([^\n]*)\n?", re.IGNORECASE)


@dataclass(frozen=True)
class Address(Text):
    """Takes whatever was written, so that a bad address is counted instead of asked for again."""

    def read(self, name: str, value: Any, actor: Actor) -> str:
        written = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        return super().read(name, written, actor)


@dataclass(frozen=True)
class Delivery:
    text: str
    # [ALL], or seat numbers; empty if there is a fault.
    to: Sequence[str] = ()
    fault: str = ""


def deliver(address: str, text: str, others: Sequence[str], *, private_only: bool) -> Delivery:
    named = _named(address)
    if header := _HEADER.match(text):
        # A message that opens with "To: 3" is for nobody else, whatever its address says.
        in_header = _named(header[1])
        body = text[header.end() :].strip()
        if in_header and body and named in (set(), in_header):
            named, text = in_header, body
        elif any(map(str.isdecimal, in_header)) and not named <= in_header - {ALL}:
            return Delivery(text, fault=IMPOSSIBLE)
    if not named:
        return Delivery(text, fault=MISSING)
    if named <= set(others) or (named == {ALL} and not private_only):
        return Delivery(text, sorted(named))
    return Delivery(text, fault=IMPOSSIBLE)


def _named(address: str) -> set[str]:
    words = set(_WORD.findall(address.casefold())) - _FILLER
    return {ALL if word in _EVERYONE else word for word in words}
