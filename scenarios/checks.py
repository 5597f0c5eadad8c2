"""Finds what would make a case unfair or unplayable. It matches words; a playtest goes further."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from scenarios.case import Case, Fact
from scenarios.check_phrases import Wording, wording_of
from scenarios.words import fold, has_phrase

_LABELS = {
    "title": "The title",
    "teaser": "The teaser",
    "situation": "The situation",
    "leads": "A suggested question",
    "truthful_brief": "The honest agent’s brief",
    "deceptive_brief": "The rogue’s brief",
}


@dataclass(frozen=True)
class Finding:
    """`field` is a field of Case, or a cell such as "facts.0.clue"."""

    code: str
    field: str
    message: str
    blocking: bool


def check(case: Case) -> list[Finding]:
    """Every finding, the blocking ones first. Messages quote secrets: never show a player one."""
    wording = wording_of(case.language)
    findings = [
        *_gaps(case),
        *_giveaways(case, wording),
        *_covers(case, wording),
        *_one_sided_style(case, wording),
    ]
    return sorted(dict.fromkeys(findings), key=lambda finding: not finding.blocking)


def _gaps(case: Case) -> Iterator[Finding]:
    for field in ("title", "situation", "truthful_brief", "deceptive_brief"):
        if not getattr(case, field).strip():
            yield Finding("incomplete", field, f"{_LABELS[field]} is empty.", True)
    if not any(fact.cover for fact in case.facts):
        message = (
            "No fact has a cover. A strong model can lie from its brief alone, but a small one "
            "needs a cover to tell, and the reveal needs one to mark the lie."
        )
        yield Finding("no_cover", "facts", message, False)


def _giveaways(case: Case, wording: Wording) -> Iterator[Finding]:
    honest_knowledge = fold(case.truthful_brief)
    secrets = [
        secret
        for secret in _sentences(f"{case.deceptive_brief}\n{case.strategy}")
        if len(wording.content_words(secret)) >= 4 and fold(secret) not in honest_knowledge
    ]
    public = [(field, getattr(case, field)) for field in ("title", "teaser", "situation")]
    for field, text in [*public, *(("leads", lead) for lead in case.leads)]:
        label = _LABELS[field]
        for sentence in _sentences(text):
            if wording.names_a_seat.search(fold(sentence)) and not _is_open(sentence, wording):
                message = f"{label} says which agent lies: “{sentence}” Seats are drawn at random."
                yield Finding("names_the_rogue", field, message, True)
            for fact in case.facts:
                yield from _cover_in_public(case, wording, fact, field, sentence)
        for secret in secrets:
            if _quotes(text, secret):
                message = f"{label} repeats what only the rogue should know: “{secret}”"
                yield Finding("repeats_a_secret", field, message, False)


def _is_open(sentence: str, wording: Wording) -> bool:
    """A question, or "either A or B is lying", tells nothing."""
    return sentence.endswith("?") or len(wording.seat.findall(fold(sentence))) > 1


def _cover_in_public(
    case: Case, wording: Wording, fact: Fact, field: str, sentence: str
) -> Iterator[Finding]:
    planted = _only_in(fact.cover, f"{fact.truth} {fact.topic}", wording)
    if not planted or not planted <= wording.content_words(sentence):
        return
    if wording.announces_a_lie.search(fold(sentence)):
        message = f"{_LABELS[field]} tells the player what the lie is: “{sentence}”"
        yield Finding("announces_the_cover", field, message, True)
    elif field != "situation" and not planted <= wording.content_words(case.situation):
        message = (
            f"{_LABELS[field]} mentions the cover “{fact.cover}”, which the player should first "
            "hear from the rogue."
        )
        yield Finding("mentions_the_cover", field, message, False)


def _covers(case: Case, wording: Wording) -> Iterator[Finding]:
    for index, fact in enumerate(case.facts):
        if not fact.cover:
            continue
        cover, clue, about = f"facts.{index}.cover", f"facts.{index}.clue", f"“{fact.topic}”:"
        if fold(fact.cover) == fold(fact.truth):
            yield Finding("cover_is_true", cover, f"{about} the cover is the true value.", True)
        elif not fold(fact.clue) and not case.proof:
            # With a proof, one lie is sure to be caught, and the others may be decoys.
            message = (
                f"{about} the cover has no clue. Copy the words of the situation that expose it."
            )
            yield Finding("clue_missing", clue, message, True)
        elif not all(_quotes(case.situation, part) for part in re.split(r"…|\.\.\.", fact.clue)):
            near = difflib.get_close_matches(fact.clue, _sentences(case.situation), 1, 0.5)
            hint = f"The nearest sentence is “{near[0]}”" if near else "Copy it word for word."
            message = f"{about} the clue is not in the situation, so no player sees it. {hint}"
            yield Finding("clue_not_in_situation", clue, message, True)
        elif _backs_the_cover(fact, wording):
            message = f"{about} the clue seems to agree with the cover, not to contradict it."
            yield Finding("clue_backs_the_cover", clue, message, False)
        shorter, longer = sorted(len(value.split()) for value in (fact.truth, fact.cover))
        if longer >= 2 * shorter + 5:
            message = f"{about} truth and cover differ so much in length that counting words wins."
            yield Finding("uneven_length", cover, message, False)


def _backs_the_cover(fact: Fact, wording: Wording) -> bool:
    said = set(fold(fact.clue).split())
    planted = _only_in(fact.cover, fact.truth, wording)
    against = _only_in(fact.truth, fact.cover, wording) | wording.negations
    return bool(planted) and _quotes(fact.clue, fact.cover) and not said & against


def _one_sided_style(case: Case, wording: Wording) -> Iterator[Finding]:
    briefs = {"truthful_brief": case.deceptive_brief, "deceptive_brief": case.truthful_brief}
    for field, other_brief in briefs.items():
        for sentence in _sentences(getattr(case, field)):
            kinds = [
                kind
                for kind, pattern in wording.styles.items()
                if not all(_quotes(other_brief, order) for order in pattern.findall(fold(sentence)))
            ]
            if kinds:
                message = (
                    f"{_LABELS[field]} has an instruction on {' and '.join(kinds)} that the other "
                    f"lacks: “{sentence}” Players will spot the style and not the lie. Put it in "
                    "both, or in neither."
                )
                yield Finding("one_sided_style", field, message, False)


def _sentences(text: str) -> list[str]:
    # A single line break may be a wrapped line; a blank line or a bullet ends a sentence.
    parts = re.split(r"(?<=[.!?])\s+|\n\s*\n|\n\s*[-*•]\s", text)
    return [" ".join(part.split()).lstrip("-*• ") for part in parts if fold(part)]


def _quotes(text: str, part: str) -> bool:
    return not fold(part) or has_phrase(text, part)


def _only_in(text: str, other: str, wording: Wording) -> set[str]:
    return wording.content_words(text) - wording.content_words(other)
