"""What the checks know of each language, from `fixtures/checks/` and `fixtures/language/`."""

import re
from dataclasses import dataclass
from functools import cache

from scenarios.word_lists import languages_in, read_lists
from scenarios.words import fold

_NEVER = "(?!)"


@dataclass(frozen=True)
class Wording:
    """Each pattern is for folded text, except `weak_point`."""

    seat: re.Pattern[str]
    names_a_seat: re.Pattern[str]
    announces_a_lie: re.Pattern[str]
    styles: dict[str, re.Pattern[str]]
    weak_point: re.Pattern[str]
    filler: frozenset[str]
    negations: frozenset[str]

    def content_words(self, text: str) -> set[str]:
        return set(fold(text).split()) - self.filler - self.negations


def known_languages() -> list[str]:
    return languages_in("checks")


@cache
def wording_of(language: str) -> Wording:
    """With no files for the language, nothing matches and every word counts."""
    lists = read_lists("checks", language)
    words = read_lists("language", language).get("words", {})
    seat, accusation, rogue, link, claim, false_claim = (
        _any_of(lists.get(name, ""))
        for name in ("seats", "accusations", "rogues", "links", "claims", "false_claims")
    )
    return Wording(
        seat=re.compile(seat),
        names_a_seat=re.compile(f"{seat} {accusation}|{rogue} {link} {seat}"),
        announces_a_lie=re.compile(rf"{rogue}( \w+){{0,2}} {claim}|{false_claim}"),
        styles={kind: re.compile(_any_of(text)) for kind, text in lists.get("style", {}).items()},
        weak_point=_headed_by(lists.get("weak_points", "")),
        filler=frozenset(fold(words.get("filler", "")).split()),
        negations=frozenset(fold(words.get("negations", "")).split()),
    )


def guess_language(text: str) -> str:
    words = fold(text).split()
    return max(
        known_languages(),
        key=lambda code: (sum(word in wording_of(code).filler for word in words), code == "en"),
    )


def _headed_by(headings: str) -> re.Pattern[str]:
    """From one of the headings and its colon to the end of the paragraph, which is the group."""
    choices = [r"\s+".join(map(re.escape, each.split())) for each in headings.split(",")]
    heading = "|".join(filter(None, choices)) or _NEVER
    return re.compile(rf"\b(?:{heading}) ?:(.*?)(?=\n[ \t]*\n|\Z)", re.IGNORECASE | re.DOTALL)


def _any_of(phrases: str) -> str:
    choices = [
        fold(phrase) + (r"\w*" if phrase.rstrip().endswith("*") else "")
        for phrase in phrases.split(",")
        if fold(phrase)
    ]
    return rf"\b(?:{'|'.join(choices)})\b" if choices else _NEVER
