"""Questions to offer the player. They are made from public text alone, so they betray nothing."""

from collections.abc import Sequence
from functools import lru_cache

from rogue_games.interrogation.language import Phrase, load_language, phrase
from rogue_games.interrogation.reading import stems

MOST_SUGGESTIONS = 3
# The share of their fact-carrying words that two wordings of one question have in common.
SAME_QUESTION = 0.75


def suggest(
    *, leads: Sequence[str], asked: Sequence[str], asked_other: Sequence[str], language: str
) -> list[str]:
    """What the other agent was asked (latest first), then the leads, then general questions."""
    lists = load_language(language)
    offered: list[str] = []
    for question in (*reversed(asked_other), *leads, *lists.general_questions):
        if _gist(question, language)[0] and not any(
            _same(question, old, language) for old in (*asked, *offered)
        ):
            offered.append(question.strip())
        if len(offered) == MOST_SUGGESTIONS:
            break
    return offered


def _same(one: str, other: str, language: str) -> bool:
    (wording, ours), (other_wording, theirs) = _gist(one, language), _gist(other, language)
    if wording == other_wording:
        return True
    # "Who left?" and "When did you leave?" have too few words to be told apart by them.
    return len(ours & theirs) > 1 and len(ours & theirs) / len(ours | theirs) >= SAME_QUESTION


# Every look at a game compares the same few questions again.
@lru_cache(maxsize=20_000)
def _gist(question: str, language: str) -> tuple[Phrase, frozenset[str]]:
    return phrase(question), frozenset(stems(question, load_language(language)))
