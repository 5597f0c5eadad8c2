"""Surface markers: what can be counted in an answer without understanding it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rogue_games.interrogation.language import Phrase, load_language, phrase


@dataclass(frozen=True)
class Markers:
    words: int
    hedges: int
    counter_questions: int
    offers_of_help: int


def markers(text: str, language: str) -> Markers:
    """Words are what spaces part. A question inside quotation marks is not a counter-question."""
    lists = load_language(language)
    sentences = [phrase(sentence) for sentence in re.split(r"[.!?\n]", text)]
    unquoted = re.sub(r'(?<=\w)\W{1,3}["“«][^"“”«»]*["”»]', "", text)
    return Markers(
        words=sum(any(map(str.isalnum, word)) for word in text.split()),
        hedges=sum(_count(lists.hedges, sentence) for sentence in sentences),
        counter_questions=len(re.findall(r"[?？؟][?？؟!]*", unquoted)),
        # "Let me know if you need more" is one offer, though it holds two of the phrases.
        offers_of_help=sum(_count(lists.offers_of_help, sentence) > 0 for sentence in sentences),
    )


def _count(phrases: Sequence[Phrase], words: Phrase) -> int:
    return sum(
        any(words[at : at + len(wanted)] == wanted for wanted in phrases)
        for at in range(len(words))
    )
