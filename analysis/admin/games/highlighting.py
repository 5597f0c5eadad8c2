"""Cuts a text into pieces, so that a template can highlight some and still escape them all."""

from collections.abc import Iterable
from typing import NamedTuple


class Piece(NamedTuple):
    text: str
    is_marked: bool


def pieces(text: str, spans: Iterable[tuple[int, int]]) -> list[Piece]:
    """The pieces join up to `text` again, however the spans overlap."""
    cut, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            cut += [Piece(text[done:start], False), Piece(text[start:end], True)]
            done = end
    return [piece for piece in (*cut, Piece(text[done:], False)) if piece.text]
