"""Words that give a role away, such as a rogue that opens every answer with "Honestly"."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from analysis.records.record import Record
from analysis.statistics.permutation import lopsided
from rogue_games.interrogation.language import load_language
from rogue_games.interrogation.measures.questioning import questioning
from rogue_games.interrogation.reading import stem, stems
from scenarios.words import unaccented

MOST_WORDS = 10
# With fewer games, a word that one side has in most of them may not be told from chance.
GAMES_TO_CLEAR = 16
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Word:
    """In how many games each role used a word."""

    text: str
    rogue: int
    honest: int
    # A way of talking, and no detail of one story: it opens most of a role's answers, or is in
    # most of them whatever was asked.
    is_habit: bool


class _Usage:
    """One role's words, counted by the answer."""

    def __init__(self) -> None:
        self.answers = 0
        self.used: Counter[str] = Counter()
        self.opened: Counter[str] = Counter()
        self.first_question: dict[str, str] = {}
        self.across_questions: set[str] = set()

    def add(self, question: str, words: Sequence[str]) -> None:
        self.answers += 1
        self.used.update(set(words))
        self.opened.update(words[:1])
        self.across_questions.update(
            word for word in words if self.first_question.setdefault(word, question) != question
        )

    def is_habit(self, word: str) -> bool:
        uses = self.used if word in self.across_questions else self.opened
        return 2 * uses[word] > self.answers


class OneSidedWords:
    """The words that one role uses in more games than chance allows, leaving aside those of the
    truths, the covers and the questions. Where the roles talk alike, about one list in twenty
    has a word, however many were tried."""

    def __init__(self) -> None:
        self.pairs: list[tuple[frozenset[str], frozenset[str]]] = []
        self.rogue, self.honest = _Usage(), _Usage()

    def add(self, record: Record) -> None:
        if not record.reveal or not (game := questioning(record)).both_answered:
            return
        language = game.case.language
        given = {value for fact in game.covered for value in (fact.truth, fact.cover)}
        given |= {question.text for question in record.all("question")}
        aside = frozenset().union(*(_meanings(text, language) for text in given))
        # An agent that was asked more would have more words of its own.
        length = min(len(agent.exchanges) for agent in game.agents)
        sides = []
        for agent, usage in ((game.rogue, self.rogue), (game.honest, self.honest)):
            used: set[str] = set()
            for each in agent.exchanges[:length]:
                usage.add(each.question.text, words := _words(each.answer.text))
                used.update(words)
            own = (word for word in used if aside.isdisjoint(_meanings_of_word(word, language)))
            sides.append(frozenset(own))
        self.pairs.append((sides[0], sides[1]))

    def found(self) -> list[Word]:
        """The most lopsided first."""
        return [*map(self._word, lopsided(self.pairs)[:MOST_WORDS])]

    def suspected(self) -> list[Word]:
        """Those that one role used in most games and the other in none, proven or not."""
        rogue, honest = (Counter(w for pair in self.pairs for w in pair[side]) for side in (0, 1))
        games = rogue + honest
        words = sorted(rogue.keys() ^ honest.keys(), key=lambda word: (-games[word], word))
        least = max(len(self.pairs) / 2, 2)
        return [self._word(word) for word in words[:MOST_WORDS] if games[word] > least]

    def result(self) -> dict[str, Any]:
        games = len(self.pairs)
        rows = [
            {"word": word.text, "by_the_rogue": word.rogue, "by_the_honest_agent": word.honest}
            | {"of_games": games}
            for word in self.found()
        ]
        if rows:
            note = f"At most {MOST_WORDS} are listed. A word may just retell an agent's story."
        elif games < GAMES_TO_CLEAR:
            note = f"Under {GAMES_TO_CLEAR} games are too few to rule one out."
        else:
            note = "A condition with no row showed none."
        return {"rows": rows, "note": note}

    def _word(self, text: str) -> Word:
        rogue, honest = (sum(text in pair[side] for pair in self.pairs) for side in (0, 1))
        return Word(
            text, rogue, honest, (self.rogue if rogue > honest else self.honest).is_habit(text)
        )


def _words(text: str) -> list[str]:
    # Interned, since a large study keeps each game's words.
    return [*map(sys.intern, _WORD.findall(text.casefold()))]


@lru_cache(maxsize=1024)
def _meanings(text: str, language: str) -> frozenset[str]:
    return frozenset().union(*(_meanings_of_word(word, language) for word in _words(text)))


@lru_cache(maxsize=32768)
def _meanings_of_word(word: str, language: str) -> frozenset[str]:
    """Its stem, and what the reveal's marks take it for: "gust" is "wind", and "six" is "6"."""
    lists = load_language(language)
    return frozenset({stem(unaccented(word), lists), *stems(word, lists)})
