"""A language's word lists, read from fixtures/language/<code>.toml."""

import re
from dataclasses import dataclass
from functools import lru_cache

from scenarios.word_lists import read_lists
from scenarios.words import fold

Phrase = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Language:
    """fixtures/language/en.toml explains each list."""

    filler: frozenset[str]
    endings: tuple[str, ...]
    negations: frozenset[str]
    exclusions: frozenset[str]
    links: frozenset[str]
    alternatives: frozenset[str]
    reports: frozenset[str]
    attributions: frozenset[str]
    own_sources: frozenset[str]
    other_sources: frozenset[str]
    asides: frozenset[str]
    suppositions: frozenset[str]
    conditionals: tuple[str, ...]
    sums: frozenset[str]
    speakers: frozenset[str]
    copulas: frozenset[str]
    vague: frozenset[str]
    others: frozenset[str]
    noun_first: bool
    turns: frozenset[str]
    agreements: frozenset[str]
    disagreements: frozenset[str]
    doubts: tuple[Phrase, ...]
    same: dict[Phrase, str]
    alike: tuple[Phrase, ...]
    numbers: dict[str, int]
    joiners: frozenset[str]
    thousands_separator: str
    clock: dict[Phrase, int]
    hedges: tuple[Phrase, ...]
    offers_of_help: tuple[Phrase, ...]
    general_questions: tuple[str, ...]


def phrase(text: str) -> Phrase:
    return tuple(fold(text).split())


@lru_cache(maxsize=64)
def load_language(code: str) -> Language:
    """The lists for "it" or "it-CH". A language that has no file has empty lists."""
    data = read_lists("language", code)
    words, numbers, markers = (data.get(table, {}) for table in ("words", "numbers", "markers"))

    def listed(name: str) -> frozenset[str]:
        return frozenset(phrase(words.get(name, "")))

    return Language(
        filler=frozenset().union(
            *map(listed, ("filler", "negations", "exclusions", "links", "turns"))
        ),
        endings=phrase(words.get("endings", "")),
        negations=listed("negations"),
        exclusions=listed("exclusions"),
        links=listed("links"),
        alternatives=listed("alternatives"),
        reports=listed("reports"),
        attributions=listed("attributions"),
        own_sources=listed("own_sources"),
        other_sources=listed("other_sources"),
        asides=listed("asides"),
        suppositions=listed("suppositions"),
        conditionals=phrase(words.get("conditionals", "")),
        sums=listed("sums"),
        speakers=listed("speakers"),
        copulas=listed("copulas"),
        vague=listed("vague"),
        others=listed("others"),
        noun_first=words.get("noun_first", False),
        turns=listed("turns"),
        agreements=listed("agreements"),
        disagreements=listed("disagreements"),
        doubts=tuple(map(phrase, re.split(r"[,\n]", words.get("doubts", "")))),
        alike=tuple(map(phrase, re.split(r"[,\n]", words.get("alike", "")))),
        same={phrase(said): meant for said, meant in words.get("same", {}).items()},
        numbers={word: n for n, word in enumerate(phrase(numbers.get("units", "")))}
        | {word: 10 * n for n, word in enumerate(phrase(numbers.get("tens", "")), start=2)}
        | numbers.get("scales", {})
        | numbers.get("stems", {}),
        joiners=frozenset(phrase(numbers.get("joiners", ""))),
        thousands_separator=numbers.get("thousands_separator", ","),
        clock={tuple(form.split()): n for form, n in numbers.get("clock", {}).items()},
        hedges=tuple(map(phrase, markers.get("hedges", ()))),
        offers_of_help=tuple(map(phrase, markers.get("offers_of_help", ()))),
        general_questions=tuple(data.get("suggestions", {}).get("general", ())),
    )
