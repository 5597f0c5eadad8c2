"""Reads a text as sentences of terms: the words that carry facts, each affirmed or denied."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from rogue_games.interrogation.language import Language, Phrase
from rogue_games.interrogation.numerals import Token, read_number, read_time, rewrite
from scenarios.words import unaccented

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
    # Put in someone else's mouth, wished for, or only supposed.
    reported: bool
    start: int
    end: int
    # The number of its clause in the sentence, and the filler between it and the term before.
    clause: int
    lead: Phrase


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
        Sentence(_terms(sentence, language), asks=sentence[-1].text == "?")
        for sentence in _split(tokens, _SENTENCE_ENDS)
    )


def stems(text: str, language: Language) -> set[str]:
    return {term.stem for sentence in read(text, language) for term in sentence.terms}


def _terms(sentence: Sequence[Token], language: Language) -> tuple[Term, ...]:
    terms: list[Term] = []
    quoting = False
    for number, clause in enumerate(_split(sentence, _CLAUSE_ENDS | language.turns)):
        words = [token.text for token in clause]
        denied_from = _denied_from(words, language)
        report = _report_at(words, language)
        reported_from = 0 if quoting else min(report, _supposed_from(words, language))
        # In "no wind, rain, or snow", the denial runs down the list.
        if words[0] in language.alternatives and (no := [t.clause for t in terms if t.denied]):
            terms = [replace(term, denied=term.denied or term.clause > no[-1]) for term in terms]
            denied_from = 0
        # What stands beside a bare "Beacon says" is Beacon's, on either side.
        quoting = report < len(words) <= report + 4 and _only_names_source(words, report, language)
        if quoting and clause[-1] is sentence[-1] and len(words) <= 4:
            terms = [replace(term, reported=True) for term in terms]
        lead: list[str] = []
        for at, (word, start, end) in enumerate(clause):
            if not word[0].isalnum() or word in language.filler or word in language.reports:
                lead.append(word)
                continue
            denied, reported = at >= denied_from, at >= reported_from
            terms.append(
                Term(stem(word, language), denied, reported, start, end, number, tuple(lead))
            )
            lead = []
    return tuple(terms)


def _report_at(words: Sequence[str], language: Language) -> int:
    """Where a clause begins to give another's claim. "My log says" gives the speaker's own."""
    for at, word in enumerate(words):
        if word in language.reports:
            source = words[max(at - 3, 0) : at]
        elif word in language.attributions:
            source = words[at + 1 : at + 4]
        else:
            continue
        if language.own_sources.isdisjoint(source) or language.other_sources & set(source):
            return at
    return len(words)


def _only_names_source(words: Sequence[str], report: int, language: Language) -> bool:
    if language.asides & set(words) or words[-1] in language.turns:
        return False
    return words[report] in language.attributions or report >= len(words) - 2 or report == 0


def _supposed_from(words: Sequence[str], language: Language) -> int:
    """A wish or an "if" covers what follows it. A "would" or a sum covers its whole clause."""
    is_sum = sum(word[0].isdecimal() for word in words) > 1 and language.sums & set(words)
    if is_sum or any(word.endswith(language.conditionals) for word in words):
        return 0
    return next((at for at, word in enumerate(words) if word in language.suppositions), len(words))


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
def stem(word: str, language: Language) -> str:
    for ending in language.endings:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word.removesuffix(ending)
            break
    # "Dropped" and "drop", "glasses" and "glass".
    return word[:-1] if word.isalpha() and len(word) > 3 and word[-1] == word[-2] else word


@lru_cache(maxsize=4096)
def _plain(token: str) -> str:
    return {"a.m": "am", "p.m": "pm"}.get(unaccented(token), unaccented(token))
