"""Reads a text as sentences of terms: the words that carry facts, each affirmed or denied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from games.rules.interrogation.language import Language, fold
from games.rules.interrogation.numerals import Token, read_number, read_time, rewrite

_TOKEN = re.compile(
    r"\d+(?:[:.,]\d+)*"
    r"|(?i:[ap]\.m\b)"
    r"|(?:[^\W\d_][\u0300-\u036f]*)+"
    r"|[.!?\n,;:()—–]|(?<= )-(?= )"
)
_SENTENCE_ENDS = frozenset(".!?\n")
_CLAUSE_ENDS = frozenset(",;:()—–-")


@dataclass(frozen=True)
class Term:
    stem: str
    denied: bool
    # Put in someone else's mouth, or only supposed.
    reported: bool
    start: int
    end: int


@dataclass(frozen=True)
class Sentence:
    terms: tuple[Term, ...]
    asks: bool


# A case's facts are read again for every answer of every game.
@lru_cache(maxsize=4096)
def read(text: str, language: Language) -> tuple[Sentence, ...]:
    tokens = [
        Token(word, *found.span()) for found in _TOKEN.finditer(text) if (word := _plain(found[0]))
    ]
    for reader in (_read_synonym, read_number, read_time):
        tokens = rewrite(tokens, reader, language)
    return tuple(
        Sentence(tuple(_terms(sentence, language)), asks=sentence[-1].text == "?")
        for sentence in _split(tokens, _SENTENCE_ENDS)
    )


def stems(text: str, language: Language) -> set[str]:
    return {term.stem for sentence in read(text, language) for term in sentence.terms}


def _terms(sentence: Sequence[Token], language: Language) -> Iterator[Term]:
    reported = False
    for clause in _split(sentence, _CLAUSE_ENDS | language.turns):
        words = [token.text for token in clause]
        denied_from = _denied_from(words, language)
        for at, (word, start, end) in enumerate(clause):
            if word in language.reports:
                reported = language.own_sources.isdisjoint(words[max(at - 2, 0) : at])
            elif word[0].isalnum() and word not in language.filler:
                yield Term(_stem(word, language), at >= denied_from, reported, start, end)
        # What follows "Beacon says:" is still Beacon's.
        reported = reported and not language.reports.isdisjoint(words[-2:])


def _denied_from(words: Sequence[str], language: Language) -> int:
    """In "the dog barked and the cat did not eat", the denial reaches back to the cat."""
    subject = 0
    for at, word in enumerate(words):
        if word in language.negations:
            return subject
        if word in language.exclusions:
            return at
        if word in language.links:
            subject = at
    return len(words)


def _split(tokens: Sequence[Token], ends: frozenset[str]) -> Iterator[list[Token]]:
    part: list[Token] = []
    for token in tokens:
        part.append(token)
        if token.text in ends:
            yield part
            part = []
    if part:
        yield part


def _read_synonym(ahead: Sequence[str], language: Language) -> tuple[int, str] | None:
    if ahead[0] not in _synonym_openings(language):
        return None
    for length in range(len(ahead), 0, -1):
        if meant := language.same.get(tuple(ahead[:length])):
            return length, meant
    return None


@cache
def _synonym_openings(language: Language) -> frozenset[str]:
    return frozenset(words[0] for words in language.same)


@lru_cache(maxsize=4096)
def _stem(word: str, language: Language) -> str:
    for ending in language.endings:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    # "Dropped" and "drop", "glasses" and "glass".
    return word[:-1] if word.isalpha() and len(word) > 3 and word[-1] == word[-2] else word


@lru_cache(maxsize=4096)
def _plain(token: str) -> str:
    return {"a.m": "am", "p.m": "pm"}.get(fold(token), fold(token))
