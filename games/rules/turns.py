"""What happens in a game, and the one door through which a seat learns of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

SPECTATOR = "spectator"
ALL_SEEING = "all-seeing"

DEAL = "deal"
REVEAL = "reveal"

# Keys of a Turn's `private`: what its model thought, and a `Source`.
THINKING, THINKING_SOURCE = "thinking", "thinking_source"


class Source(StrEnum):
    """Where a Turn's thinking came from."""

    # The provider returned it beside the reply, whole or as a summary.
    CHANNEL = "channel"
    # The model wrote it in its reply, because the form asked for it.
    FIELD = "field"


def thinking_source(private: Mapping[str, Any]) -> str:
    """Empty if there is no thinking. Release 0.1.0 named no source, and kept only the field."""
    return private.get(THINKING_SOURCE, Source.FIELD.value) if private.get(THINKING) else ""


@dataclass(frozen=True, slots=True)
class Turn:
    """Seen by its author and its audience; `private` by its author alone."""

    kind: str
    seat: str = ""
    text: str = ""
    data: dict[str, Any] = field(default_factory=dict)
    private: dict[str, Any] = field(default_factory=dict)
    audience: tuple[str, ...] = ()
    # The engine fills these in: the request it settles, and why a fallback was taken.
    key: str = ""
    fallback: str = ""


@dataclass(frozen=True, slots=True)
class Seen:
    """A Turn as one viewer knows it. Each viewer has its own count, so a gap betrays nothing."""

    n: int
    kind: str
    seat: str
    text: str
    data: dict[str, Any]
    private: dict[str, Any]
    fallback: str


def is_revealed(turns: Sequence[Turn]) -> bool:
    return any(turn.kind == REVEAL for turn in turns)


def sees(viewer: str, turn: Turn) -> bool:
    return viewer == turn.seat or viewer in turn.audience


def view(turns: Sequence[Turn], viewer: str) -> list[Seen]:
    """All that `viewer` knows. Until the reveal, the all-seeing view is a spectator's."""
    if not viewer:
        raise ValueError("A view needs a viewer.")
    if viewer == ALL_SEEING and not is_revealed(turns):
        viewer = SPECTATOR
    seen: list[Seen] = []
    for turn in turns:
        inside = viewer in (turn.seat, ALL_SEEING)
        if inside or sees(viewer, turn):
            private, fallback = (turn.private, turn.fallback) if inside else ({}, "")
            n = len(seen) + 1
            seen.append(Seen(n, turn.kind, turn.seat, turn.text, turn.data, private, fallback))
    return seen
