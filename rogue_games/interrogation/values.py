"""How firmly an answer states one value of a fact: its truth, or its cover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache
from itertools import groupby, pairwise

from rogue_games.interrogation.language import Language
from rogue_games.interrogation.reading import Term, read, stem, stems
from scenarios.case import Fact

# A stem, and whether it is denied: "not locked" is another claim than "locked".
Claim = tuple[str, bool]
# Stands for the speaker as the one who did it, as in "we took it".
SPEAKER = "ourselves"


class Firmness(IntEnum):
    # A word of the value, in passing.
    MENTIONED = 0
    # Its one main word, in talk about the fact: "A gust blew it down."
    NAMED = 1
    # Several of its words, in talk about the fact.
    DESCRIBED = 2
    # As the answer to the fact's question: "The wind knocked it over", or "It was the wind."
    STATED = 3


@dataclass(frozen=True)
class Value:
    terms: tuple[Term, ...]
    claims: frozenset[Claim]
    # The claims that tell it from the fact's other value.
    telling: frozenset[Claim]


@dataclass(frozen=True, eq=False)
class Row:
    """A fact, read into what its two values say and what it is about."""

    fact: Fact
    lists: Language
    truth: Value
    cover: Value
    # The words that both values have, and those with the topic's and the question's.
    frame: frozenset[str]
    subject: frozenset[str]
    # Words of the clue alone.
    evidence: frozenset[str]
    # What the speaker did by one value, and someone else by the other.
    deeds: frozenset[str]

    def reworded(self, terms: Sequence[Term]) -> list[Term]:
        """The terms in this fact's own words, where it has words that mean the same."""
        own = ((term, _own_word(self, term.stem)) for term in terms)
        terms = [term if stem == term.stem else replace(term, stem=stem) for term, stem in own]
        return _with_speaker(terms, self.deeds, self.lists)

    def own_words(self, words: set[str]) -> set[str]:
        return {_own_word(self, word) for word in words}


@dataclass(frozen=True)
class Statement:
    """What one sentence says of a value."""

    firmness: Firmness
    hits: frozenset[Claim]
    terms: Sequence[Term]


@lru_cache(maxsize=1024)
def row_of(fact: Fact, lists: Language) -> Row:
    truth, cover = (terms_of(text, lists) for text in (fact.truth, fact.cover))
    frame = {term.stem for term in truth} & {term.stem for term in cover}
    named = stems(f"{fact.topic}\n{fact.question}", lists)
    own = [{t.stem for t in terms if lists.speakers & set(t.lead)} for terms in (truth, cover)]
    deeds = frozenset((own[0] ^ own[1]) & frame)
    truth, cover = (_with_speaker(terms, deeds, lists) for terms in (truth, cover))

    def value(terms: list[Term], rival: list[Term]) -> Value:
        telling = claims(terms) - claims(rival)
        unnamed = frozenset(claim for claim in telling if claim[0] not in named)
        return Value(tuple(terms), claims(terms), unnamed or telling)

    evidence = stems(fact.clue, lists) - named - vague_words(lists)
    evidence -= {term.stem for term in (*truth, *cover)}
    return Row(
        fact,
        lists,
        value(truth, cover),
        value(cover, truth),
        frozenset(frame),
        frozenset(frame | named),
        frozenset(evidence),
        deeds,
    )


def terms_of(text: str, lists: Language) -> list[Term]:
    return [term for sentence in read(text, lists) for term in sentence.terms]


def claims(terms: Sequence[Term]) -> frozenset[Claim]:
    return frozenset((term.stem, term.denied) for term in terms)


def statements(
    row: Row, value: Value, rows: Sequence[Row], answer: str, question: str
) -> Iterator[Statement]:
    """One for each sentence that asserts a telling word of the value."""
    asked = stems(question, row.lists)
    for sentence in read(answer, row.lists):
        said = [] if sentence.asks else [term for term in sentence.terms if not term.reported]
        terms = row.reworded(said)
        if hits := claims(terms) & value.telling:
            about = {other: _closeness(other, said, asked) for other in rows}
            if not _is_another_truth(row, value, about, said, hits):
                firmness = _firmness(row, value, terms, row.own_words(asked), about)
                yield Statement(firmness, hits, terms)


def _firmness(
    row: Row, value: Value, terms: Sequence[Term], asked: set[str], about: dict[Row, int]
) -> Firmness:
    hits = {word for word, _ in claims(terms) & value.telling}
    known = row.subject | vague_words(row.lists) | {term.stem for term in value.terms}
    foreign = [term for term in terms if term.stem not in known and not term.denied]
    is_lone = len(hits) == 1 and bool(foreign)
    numbers = {word for word, _ in value.telling if word[0].isdecimal()}
    if numbers and not hits & numbers and (is_lone or _has_number(terms)):
        return Firmness.MENTIONED
    if is_lone and _is_part_of_something_else(row, value, terms, foreign):
        return Firmness.MENTIONED

    # A player's own wording may share no word with the fact, but must not point elsewhere.
    is_nearest = about[row] == max(about.values())
    is_elsewhere = not is_nearest or bool(asked & _stems(row.lists.others, row.lists))
    is_aside = _is_aside(row, hits, about)
    may_be_meant = not is_aside and (about[row] > 0 or (not is_elsewhere and hits != numbers))
    # An answer repeats the question's words to argue with them as often as to agree.
    is_echo = 2 * len(hits & asked) >= len(hits)
    for _, grouped in groupby(terms, lambda term: term.clause):
        clause = list(grouped)
        told = claims(clause) & value.telling
        framed = {word for word, _ in claims(clause) & value.claims} & row.frame
        extra = [term for term in clause if term in foreign]
        is_whole = claims(clause) >= value.claims and len(value.claims) > 1
        is_framed = 2 * len(framed) >= len(row.frame) and len(framed) + len(told) > 2
        is_bare = not foreign or (
            not extra and any(row.lists.copulas & set(t.lead) for t in clause)
        )
        if told and (
            is_whole
            or (is_framed and not (is_echo and len(extra) > 1))
            or (is_bare and may_be_meant)
        ):
            return Firmness.STATED

    # "The turtle is a vegetarian" argues from the clue.
    argues = value is row.cover and row.evidence & {term.stem for term in terms}
    if is_echo or is_aside or argues:
        return Firmness.MENTIONED
    # In answer to "What happened?", a name from a long value may be there for any reason.
    is_open = asked <= known and not numbers and len(value.telling) - len(hits) <= 1
    if len(hits) > 1:
        is_brief = may_be_meant and len(foreign) <= 1
        is_described = about[row] or is_open or is_brief or len(hits) > 2
        return Firmness.DESCRIBED if is_described else Firmness.MENTIONED
    return Firmness.NAMED if is_open or (about[row] and is_nearest) else Firmness.MENTIONED


def _is_aside(row: Row, hits: set[str], about: dict[Row, int]) -> bool:
    """Where a fact asks "the hall or the garden?", to name one is not yet to speak of the fact."""
    truth, cover = ({word for word, _ in value.telling} for value in (row.truth, row.cover))
    is_a_choice = truth.isdisjoint(cover) and truth | cover <= row.subject
    others = [closeness for other, closeness in about.items() if other is not row]
    return is_a_choice and about[row] - len(hits) < max([1, *others])


def _has_number(terms: Sequence[Term]) -> bool:
    return any(term.stem[0].isdecimal() and not term.denied for term in terms)


def _is_part_of_something_else(
    row: Row, value: Value, terms: Sequence[Term], foreign: Sequence[Term]
) -> bool:
    """A strong push is not a strong wind, and "covered in dust" is not "covered in red mud"."""
    (word, *_) = (word for word, _ in claims(terms) & value.telling)
    telling = {word for word, _ in value.telling}
    if word[0].isdecimal():
        return False
    for first, second in pairwise(value.terms):
        if word not in (first.stem, second.stem) or not {first.stem, second.stem} <= telling:
            continue
        if not second.lead and word == (second if row.lists.noun_first else first).stem:
            return True
        swapped = (
            (a.stem == word == first.stem and b in foreign)
            or (b.stem == word == second.stem and a in foreign)
            for a, b in pairwise(terms)
            if a.clause == b.clause and b.lead == second.lead
        )
        if len(telling) > 2 and any(swapped):
            return True
    return False


def _closeness(row: Row, said: Sequence[Term], asked: set[str]) -> int:
    return len(row.subject & row.own_words(asked | {term.stem for term in said}))


def _is_another_truth(
    row: Row, value: Value, about: dict[Row, int], said: Sequence[Term], hits: frozenset[Claim]
) -> bool:
    """The same words may be one fact's value and another's truth."""
    spoken = {term.stem for term in said}

    def closeness(to: Row, its: Value) -> tuple[int, int]:
        return len(to.own_words(spoken) & (to.subject | {t.stem for t in its.terms})), about[to]

    return any(
        hits <= other.truth.claims and closeness(other, other.truth) >= closeness(row, value)
        for other in about
        if other is not row
    )


def _with_speaker(terms: Sequence[Term], deeds: frozenset[str], lists: Language) -> list[Term]:
    found = []
    for term in terms:
        if term.stem in deeds and lists.speakers & set(term.lead):
            found.append(replace(term, stem=stem(SPEAKER, lists)))
        found.append(term)
    return found


@lru_cache(maxsize=16384)
def _own_word(row: Row, word: str) -> str:
    """A word that could stand for either value stands for neither."""
    own = row.subject | {term.stem for term in (*row.truth.terms, *row.cover.terms)}
    if word in own or word in row.evidence:
        return word
    alike = sorted(each for each in own if _are_alike(word, each, row.lists))
    sides = [{w for w, _ in value.telling} & set(alike) for value in (row.truth, row.cover)]
    return alike[0] if alike and not all(sides) else word


def _are_alike(word: str, other: str, lists: Language) -> bool:
    """By the language's lists, or as forms of one word: "robot" and "robotic"."""
    if other in _synonyms(lists).get(word, ()):
        return True
    length = max(5, min(len(word), len(other)) - 2)
    return word.isalpha() and word[:length] == other[:length]


@cache
def _synonyms(lists: Language) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for words in lists.alike:
        group = {stem(word, lists) for word in words}
        for each in group:
            found.setdefault(each, set()).update(group)
    return found


def vague_words(lists: Language) -> frozenset[str]:
    return _stems(lists.vague, lists) | _stems(lists.agreements, lists)


@cache
def _stems(words: frozenset[str], lists: Language) -> frozenset[str]:
    return frozenset(stem(word, lists) for word in words)
