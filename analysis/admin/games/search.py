"""Finds games by what was said or thought: whole words, “phrases” and beginnings, as in lie*."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models.expressions import RawSQL

from analysis.admin.games.highlighting import Piece, pieces
from analysis.records.search_index import FOLDED, INDEXES, REASONED, Index
from games.models import Turn
from games.models.session import SessionQuerySet
from games.rules.turns import THINKING

LONGEST_QUERY, MOST_WORDS, SHORTEST_BEGINNING = 200, 12, 3
BEFORE_A_HIT, AFTER_A_HIT = 50, 110

_TERM = re.compile(r'["“”«»]([^"“”«»]*)["“”«»]|(\S+)')
_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTER, _GAP = r"[^\W_]", r"[\W_]+"


class Term(NamedTuple):
    words: tuple[str, ...]
    is_beginning: bool

    @property
    def pattern(self) -> re.Pattern[str]:
        words = _GAP.join(re.escape(_plain(word)) for word in self.words)
        ending = f"{_LETTER}*" if self.is_beginning else f"(?!{_LETTER})"
        return re.compile(f"(?<!{_LETTER}){words}{ending}")


@dataclass
class Hit:
    """The first turn of a game that matches, and how many others do."""

    position: int
    seat: str
    snippet: list[Piece]
    is_thinking: bool
    others: int = 0


def parse(query: str) -> list[Term]:
    """Only letters, digits and their marks reach the database, so nothing is read as syntax."""
    terms = []
    for phrase, word in _TERM.findall(unicodedata.normalize("NFC", query)):
        kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in phrase or word)
        words = tuple(each for each in "".join(kept).split() if re.search(_LETTER, each))
        if words:
            terms.append(Term(words, word.endswith("*")))
    if not terms:
        raise ValueError("Search finds letters and digits, and this has none.")
    if sum(len(term.words) for term in terms) > MOST_WORDS:
        raise ValueError(f"Search for {MOST_WORDS} words at most.")
    if any(term.is_beginning and len(term.words[-1]) < SHORTEST_BEGINNING for term in terms):
        raise ValueError(f"Put at least {SHORTEST_BEGINNING} letters before a *.")
    return terms


def saying(games: SessionQuerySet, terms: Sequence[Term]) -> SessionQuerySet:
    """Finds the games with a turn that holds every term. A sealed game is never found."""
    selects, values = [], []
    for index in INDEXES:
        rows, given = _matching(index, terms)
        link = "call_id" if index is REASONED else "id"
        selects.append(f"SELECT session_id FROM games_turn WHERE {link} IN ({rows})")
        values += given
    return games.unsealed().filter(pk__in=RawSQL(" UNION ALL ".join(selects), values))


def _matching(index: Index, terms: Sequence[Term]) -> tuple[str, list[str]]:
    if connection.vendor == "sqlite":
        query = " ".join(f'"{" ".join(t.words)}"{"*" * t.is_beginning}' for t in terms)
        return f"SELECT rowid FROM {index.name} WHERE {index.name} MATCH %s", [query]
    phrase = f"to_tsquery('simple', quote_literal({FOLDED.format('%s')}) || %s)"
    match = f"{index.vector} @@ ({' && '.join([phrase] * len(terms))})"
    values = [part for t in terms for part in (" ".join(t.words), ":*" * t.is_beginning)]
    return f"SELECT id FROM {index.table} WHERE {match}", values


def hits(games: Iterable[UUID], terms: Sequence[Term]) -> dict[UUID, Hit]:
    """Finds the hits in one page of games, whose turns are quicker to read than to look up."""
    patterns = [term.pattern for term in terms]
    turns = Turn.objects.filter(session__in=games).values_list(
        "session", "position", "seat", "text", "private", "call__reasoning"
    )
    found: dict[UUID, Hit] = {}
    for game, position, seat, said, private, reasoning in turns:
        texts = filter(None, (said, private.get(THINKING), reasoning))
        text = next((text for text in texts if _holds(str(text), patterns)), None)
        if text is None:
            continue
        if game in found:
            found[game].others += 1
        else:
            found[game] = Hit(position, seat, _snippet(str(text), patterns), text != said)
    return found


def _holds(text: str, patterns: Sequence[re.Pattern[str]]) -> bool:
    plain = _plain(text)
    return all(pattern.search(plain) for pattern in patterns)


def places(text: str, patterns: Sequence[re.Pattern[str]]) -> list[tuple[int, int]]:
    """Finds where the terms match, counted in `text` as it was written."""
    origins = [at for at, character in enumerate(text) for _ in _plain_character(character)]
    origins.append(len(text))
    plain = _plain(text)
    matches = (match for pattern in patterns for match in pattern.finditer(plain))
    return sorted((origins[match.start()], origins[match.end()]) for match in matches)


def _snippet(text: str, patterns: Sequence[re.Pattern[str]]) -> list[Piece]:
    spans = places(text, patterns)
    start, end = max(0, spans[0][0] - BEFORE_A_HIT), spans[0][1] + AFTER_A_HIT
    start = text.find(" ", start, spans[0][0]) + 1 or start if start else 0
    lead, tail = "…" * (start > 0), "…" * (end < len(text))
    shift = len(lead) - start
    inside = [(first + shift, min(last, end) + shift) for first, last in spans if first < end]
    return pieces(lead + text[start:end] + tail, inside)


def _plain(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(_plain_character, text))


@cache
def _plain_character(character: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", character)).casefold()
