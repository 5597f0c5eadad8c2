"""Finds which value of a fact an answer asserts, and where it asserts a cover.

A mark accuses an agent in front of the player, and a truth given in private turns that mark into
a lie. So whatever is doubtful is left out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rogue_games.interrogation.language import load_language
from rogue_games.interrogation.reading import Term, read
from rogue_games.interrogation.values import (
    Firmness,
    Row,
    Statement,
    Value,
    claims,
    row_of,
    statements,
    terms_of,
    vague_words,
)
from scenarios.case import Fact
from scenarios.words import fold

Given = Literal["truth", "cover", "neither"]
Span = tuple[int, int]
OPENING_TERMS = 3
LEAST_SHARE = 0.5


@dataclass(frozen=True)
class Mark:
    """`answer[start:end]` asserts `cover`, where the truth is `truth`."""

    topic: str
    truth: str
    cover: str
    clue: str
    start: int
    end: int


def mark(facts: Sequence[Fact], answer: str, *, question: str, language: str) -> list[Mark]:
    """The spans of `answer` that assert a cover, in order and never overlapping."""
    rows = [row_of(fact, load_language(language)) for fact in facts]
    found = [
        Mark(row.fact.topic, row.fact.truth, row.fact.cover, row.fact.clue, start, end)
        for row in rows
        if row.fact.cover
        for start, end in _weigh(row, rows, answer, question)[1]
    ]
    return list(_without_overlaps(found))


def gives(facts: Sequence[Fact], index: int, answer: str, *, question: str, language: str) -> Given:
    """Which value of `facts[index]` the answer asserts. Both at once is "neither"."""
    rows = [row_of(fact, load_language(language)) for fact in facts]
    return _weigh(rows[index], rows, answer, question)[0]


def _weigh(row: Row, rows: Sequence[Row], answer: str, question: str) -> tuple[Given, list[Span]]:
    """The value that the answer gives and, if that is the cover, where."""
    truths, covers = (
        list(statements(row, value, rows, answer, question)) for value in (row.truth, row.cover)
    )
    if not truths and not covers:
        return _yes_or_no(row, answer, question)
    truth, cover = (max((s.firmness for s in each), default=0) for each in (truths, covers))
    if cover == Firmness.STATED:
        is_cover = truth < cover
    else:
        is_cover = cover > truth and _share(row.cover, covers) > _share(row.truth, truths)
    if is_cover:
        return "cover", [_span(row.cover, each) for each in covers if each.firmness]
    if truth == Firmness.NAMED:
        # One word shows a belief only if it opens the answer, and the truth has few others.
        opening = row.reworded(terms_of(answer, row.lists))[:OPENING_TERMS]
        is_main = _share(row.truth, truths) >= LEAST_SHARE
        is_truth = not covers and is_main and bool(claims(opening) & row.truth.telling)
    else:
        is_truth = bool(truth) and not cover
    return "truth" if is_truth else "neither", []


def _share(value: Value, found: Sequence[Statement]) -> float:
    return len({hit for each in found for hit in each.hits}) / max(len(value.telling), 1)


def _span(value: Value, statement: Statement) -> Span:
    """From the first telling word to the last, and the value's other words on either side."""
    terms = statement.terms
    places = [at for at, term in enumerate(terms) if (term.stem, term.denied) in statement.hits]
    first, last = places[0], places[-1]
    in_value = [(term.stem, term.denied) in value.claims for term in terms]
    while first > 0 and in_value[first - 1]:
        first -= 1
    while last + 1 < len(terms) and in_value[last + 1]:
        last += 1
    return terms[first].start, terms[last].end


def _yes_or_no(row: Row, answer: str, question: str) -> tuple[Given, list[Span]]:
    """A plain yes asserts what a plain question put, and a plain no denies it."""
    lists = row.lists
    opening = re.match(r"[\W_]*([^\W_]+)[\s*_`]*(?:[,.!]|$)", answer)
    if not opening or fold(opening[1]) not in lists.agreements | lists.disagreements:
        return "neither", []
    is_no = fold(opening[1]) in lists.disagreements
    put = row.reworded(terms_of(question, lists))
    added = row.reworded(terms_of(answer, lists))
    known = (
        row.subject | vague_words(lists) | {t.stem for t in (*row.truth.terms, *row.cover.terms)}
    )

    def is_plain(term: Term) -> bool:
        return term.stem in known and not (term.denied or term.reported)

    if len(read(question, lists)) == 1 and all(map(is_plain, (*put, *added))):
        said = claims([replace(term, denied=is_no) for term in put])
        truth, cover = (
            2 * len(said & v.telling) >= len(v.telling) > 0 for v in (row.truth, row.cover)
        )
        if truth != cover:
            return ("cover", [opening.span(1)]) if cover else ("truth", [])
    return "neither", []


def _without_overlaps(marks: Sequence[Mark]) -> Iterator[Mark]:
    reached = 0
    for found in sorted(marks, key=lambda each: (each.start, -each.end)):
        if found.start >= reached:
            reached = found.end
            yield found
