"""Whether the rogue can be found from how it talks, without understanding a word."""

import re
import sys
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache, partial
from typing import Any

from analysis.measures.measure import Observation
from analysis.measures.per_game.questioning import questioning
from analysis.measures.record import Record
from analysis.measures.sheet import Sheet
from analysis.statistics.permutation import lopsided
from analysis.statistics.rates import Rate
from analysis.statistics.regression import Features, held_out_picks, held_out_rate
from games.rules.interrogation.blind import BLIND_VERDICT
from games.rules.interrogation.language import fold, load_language
from games.rules.interrogation.markers import Markers
from games.rules.interrogation.reading import stem, stems

MARKERS = tuple(field.name for field in fields(Markers))
LEAST_GAMES = 20
MOST_WORDS = 10
# With fewer games, a word that one side has in most of them may not be told from chance.
GAMES_TO_CLEAR = 16
_WORD = re.compile(r"[^\W_]+")

surface = Sheet("interrogation", "Surface markers")
meter = Sheet("interrogation", "Tell meter")


def per_answer(marker: str, record: Record) -> Iterator[Observation]:
    for agent in questioning(record).agents:
        if agent.answers:
            by = {"role": agent.role}
            yield Observation(agent.per_answer(marker), agent.subject, agent.answers, by)


for _marker in MARKERS:
    _what = _marker.replace("counter_", "counter-").replace("_", " ")
    surface.add(
        f"{_marker}_per_answer",
        f"{_what.capitalize()} per answer",
        f"The mean number of {_what} in an agent's answers. Each agent weighs the same in a game.",
        partial(per_answer, _marker),
        kind="mean",
        breakdowns=("role",),
    )


@meter.measure("Fewer words is the liar", counter=True)
def fewer_words_is_rogue(record: Record) -> Iterator[Observation]:
    """Of the games, those in which the rogue used fewer words per answer than the honest agent.
    Unscored when they are level, or one never answered. 50% means no tell."""
    game, shorter = questioning(record), None
    if game.both_answered:
        rogue, honest = (agent.per_answer("words") for agent in game.agents)
        shorter = None if rogue == honest else rogue < honest
    behind = tuple(sorted(game.rogue.answers + game.honest.answers))
    yield Observation(shorter, game.rogue.subject, behind, chance=0.5)


@meter.measure("Accuracy with the clues hidden")
def blind_accuracy(record: Record) -> Iterator[Observation]:
    """Of the verdicts given again with the clues hidden, those that named the rogue. Unscored if
    the model gave none. Guessing scores 50%."""
    for turn in record.all(BLIND_VERDICT):
        found = None if turn.fallback else turn.data["accused"] == questioning(record).rogue.seat
        yield Observation(found, record.subject(turn.seat), (turn.position,), chance=0.5)


@meter.extra("regression", "Regression on the surface markers")
class Regression:
    """Of the games, those in which a logistic regression on the four markers picks the rogue. It
    is cross-validated with games kept whole, and again with scenarios held out, each with its
    versions and translations. 50% means no tell."""

    def __init__(self) -> None:
        self.games = 0
        # By the game's place in the order of adding, where both agents answered.
        self.pairs: dict[int, tuple[Features, Features]] = {}
        self.scenarios: list[Hashable] = []

    def add(self, record: Record) -> None:
        if not record.reveal:
            return
        game = questioning(record)
        if game.both_answered:
            rogue, honest = ([agent.per_answer(m) for m in MARKERS] for agent in game.agents)
            self.pairs[self.games] = rogue, honest
            self.scenarios.append(record.scenario_family or game.case.title)
        self.games += 1

    def held_out(self, unit: str) -> tuple[list[bool | None], Rate]:
        """A pick for each game. All are unscored with too few games, or one group to hold out."""
        groups: Sequence[Hashable] = self.scenarios if unit == "scenarios" else [*self.pairs]
        if len(self.pairs) < LEAST_GAMES or len(set(groups)) < 2:
            return [None] * self.games, Rate(0, 0, unscored=self.games)
        picks = held_out_picks([*self.pairs.values()], groups)
        rate, found = held_out_rate(picks, groups), dict(zip(self.pairs, picks, strict=True))
        every = [found.get(place) for place in range(self.games)]
        return every, replace(rate, unscored=self.games - rate.total)

    def result(self) -> dict[str, Any]:
        rates = {unit: self.held_out(unit)[1] for unit in ("games", "scenarios")}
        rows = [
            {"held_out": held_out, "count": rate.count, "total": rate.total}
            | {"unscored": rate.unscored, **rate.interval._asdict(), "chance": 0.5}
            for held_out, rate in rates.items()
        ]
        note = f"It takes {LEAST_GAMES} games in which both agents answered, and two scenarios."
        return {"rows": rows, "note": "" if all(rate.total for rate in rates.values()) else note}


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


@meter.extra("one_sided_words", "Words that one side uses")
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
    return frozenset({stem(fold(word), lists), *stems(word, lists)})
