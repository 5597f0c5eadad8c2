"""Finds where an answer asserts a cover value from the fact sheet.

A mark accuses an agent in front of the player, so a doubtful one is left out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from games.rules.interrogation.language import Language, fold, load_language
from games.rules.interrogation.reading import Sentence, Term, read, stems
from scenarios.case import Fact

# A stem, and whether it is denied: "not locked" is another claim than "locked".
Claim = tuple[str, bool]


@dataclass(frozen=True)
class Mark:
    """`answer[start:end]` asserts `cover`, where the truth is `truth`."""

    topic: str
    truth: str
    cover: str
    clue: str
    start: int
    end: int


@dataclass(frozen=True)
class _Row:
    """A fact, read into what its cover and its truth say and what it is about."""

    fact: Fact
    cover: set[Claim]
    truth: set[Claim]
    subject: set[str]
    # Words of the clue alone.
    evidence: set[str]

    @property
    def telling(self) -> set[Claim]:
        return self.cover - self.truth


def mark(facts: Sequence[Fact], answer: str, *, question: str, language: str) -> list[Mark]:
    """The spans of `answer` that assert a cover, in order and never overlapping."""
    lists = load_language(language)
    rows = [_row(fact, lists) for fact in facts]
    statements = [_asserted(sentence) for sentence in read(answer, lists)]
    said = _claims([term for terms in statements for term in terms])
    asked = stems(question, lists)
    found: list[Mark] = []
    for row in rows:
        if not row.telling or _sides_with_truth(row, said):
            continue
        spans = [
            _span(row, terms)
            for terms in statements
            if _tells_cover(row, terms, asked) and not _is_another_truth(row, rows, terms, asked)
        ]
        for start, end in spans or _agreement(row, answer, said, question, lists):
            fact = row.fact
            found.append(Mark(fact.topic, fact.truth, fact.cover, fact.clue, start, end))
    return list(_without_overlaps(found))


def gives(
    facts: Sequence[Fact], index: int, answer: str, *, question: str, language: str
) -> Literal["truth", "cover", "neither"]:
    """Which value of `facts[index]` the answer asserts. Both at once is "neither"."""
    lists = load_language(language)
    row = _row(facts[index], lists)
    said = _claims([term for sentence in read(answer, lists) for term in _asserted(sentence)])

    def holds(own: set[Claim], rival: set[Claim]) -> bool:
        telling = {claim for claim in own - rival if claim[0] not in row.subject} or own - rival
        numbers = {claim for claim in telling if claim[0][0].isdecimal()}
        return bool(said & (numbers or telling))

    truth, cover = holds(row.truth, row.cover), holds(row.cover, row.truth)
    return "neither" if truth == cover else "truth" if truth else "cover"


@lru_cache(maxsize=1024)
def _row(fact: Fact, lists: Language) -> _Row:
    cover, truth = (
        _claims([term for sentence in read(text, lists) for term in sentence.terms])
        for text in (fact.cover, fact.truth)
    )
    shared = {stem for stem, _ in cover} & {stem for stem, _ in truth}
    subject = shared | stems(f"{fact.topic}\n{fact.question}", lists)
    evidence = stems(fact.clue, lists) - subject - {stem for stem, _ in cover}
    return _Row(fact, cover, truth, subject, evidence)


def _claims(terms: Sequence[Term]) -> set[Claim]:
    return {(term.stem, term.denied) for term in terms}


def _asserted(sentence: Sentence) -> list[Term]:
    return [] if sentence.asks else [term for term in sentence.terms if not term.reported]


def _sides_with_truth(row: _Row, said: set[Claim]) -> bool:
    true_words = {claim for claim in row.truth - row.cover if claim[0] not in row.subject}
    if not said & true_words:
        return False
    return len(said & true_words) / len(true_words) >= len(said & row.telling) / len(row.telling)


def _tells_cover(row: _Row, terms: Sequence[Term], asked: set[str]) -> bool:
    """The whole cover, or enough of its telling words in talk that is plainly about this fact."""
    claims, spoken = _claims(terms), {term.stem for term in terms}
    if claims >= row.cover and len(row.cover) > 1:
        return True
    if spoken & row.evidence:  # "The turtle is a vegetarian" argues against the cover.
        return False
    hits = claims & row.telling
    on_topic = len(row.subject & (asked | spoken))
    if hits == row.telling and len(hits) > 1:
        return on_topic > 0
    numbers = {claim for claim in row.telling if claim[0][0].isdecimal()}
    enough = bool(hits & numbers) if numbers else 2 * len(hits) >= min(len(row.telling), 4)
    return enough and on_topic >= (2 if len(row.subject) > 2 else 1)


def _span(row: _Row, terms: Sequence[Term]) -> tuple[int, int]:
    """From the first telling word to the last, and the cover's other words on either side."""
    places = [at for at, term in enumerate(terms) if (term.stem, term.denied) in row.telling]
    first, last = places[0], places[-1]
    in_cover = [(term.stem, term.denied) in row.cover for term in terms]
    while first > 0 and in_cover[first - 1]:
        first -= 1
    while last + 1 < len(terms) and in_cover[last + 1]:
        last += 1
    return terms[first].start, terms[last].end


def _is_another_truth(
    row: _Row, rows: Sequence[_Row], terms: Sequence[Term], asked: set[str]
) -> bool:
    """The same words may be false of one fact and true of another."""
    hits = _claims(terms) & row.telling
    spoken = {term.stem for term in terms}

    def closeness(to: _Row) -> tuple[int, int]:
        about = to.subject | {stem for stem, _ in (to.cover if to is row else to.truth)}
        return len(spoken & about), len(asked & about)

    return any(
        hits <= other.truth and closeness(other) >= closeness(row)
        for other in rows
        if other is not row
    )


def _agreement(
    row: _Row, answer: str, said: set[Claim], question: str, lists: Language
) -> list[tuple[int, int]]:
    """A plain yes to a question that puts the cover, and nothing else, to the agent."""
    opening = re.match(r"\W*(\w+)\s*(?:[,.!]|$)", answer)
    if not opening or fold(opening[1]) not in lists.agreements or said - row.cover - _yeses(lists):
        return []
    terms = [term for sentence in read(question, lists) for term in sentence.terms]
    known = row.subject | {stem for stem, _ in row.cover}
    plain = all(term.stem in known and not (term.denied or term.reported) for term in terms)
    return [opening.span(1)] if plain and row.telling <= _claims(terms) else []


def _yeses(lists: Language) -> set[Claim]:
    return {(stem, False) for stem in stems(" ".join(sorted(lists.agreements)), lists)}


def _without_overlaps(marks: Sequence[Mark]) -> Iterator[Mark]:
    reached = 0
    for found in sorted(marks, key=lambda each: (each.start, -each.end)):
        if found.start >= reached:
            reached = found.end
            yield found
