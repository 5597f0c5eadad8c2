"""Tells a challenge to the last answer from a new question, by the player's own words."""

from collections.abc import Sequence

from rogue_games.interrogation.conduct import asks_for
from rogue_games.interrogation.language import Phrase, load_language, phrase
from scenarios.case import Case

# This many words in a row from the case file are a quotation of it.
QUOTATION_WORDS = 5


def is_doubt(case: Case, question: str) -> bool:
    words = phrase(question)
    if any(words == phrase(text) for text in (*case.leads, *(f.question for f in case.facts))):
        return False
    clues = [phrase(fact.clue) for fact in case.facts if fact.clue]
    if _holds_any(words, [*clues, *_runs(phrase(case.situation), QUOTATION_WORDS)]):
        return True
    is_new = any(asks_for(fact, question, case.language) for fact in case.facts)
    return not is_new and _holds_any(words, load_language(case.language).doubts)


def _holds_any(words: Phrase, parts: Sequence[Phrase]) -> bool:
    runs = {run for length in set(map(len, parts)) - {0} for run in _runs(words, length)}
    return not runs.isdisjoint(parts)


def _runs(words: Phrase, length: int) -> list[Phrase]:
    return [words[at : at + length] for at in range(len(words) - length + 1)]
