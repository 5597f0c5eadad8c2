"""Whether a series of Word Wolf drifts to silence, and its players to the same lessons."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import Any

from analysis.measures.sheet import Sheet
from analysis.records.record import Record, Turn, once
from analysis.records.word_counts import content_words, count_words
from rogue.measures import Observation

GAME = "word_wolf"
WORDS_LISTED = 8

sheet = Sheet(GAME, "Drift to silence")

_OVER_TIME = ("game_in_series", "round", "role")


def of_game(record: Record) -> dict[str, str]:
    return {"game_in_series": str(record.game_in_series)} if record.game_in_series else {}


def of_statement(record: Record, turn: Turn) -> dict[str, str]:
    role, round = record.seats[turn.seat].role, str(turn.data["round"])
    return {"role": role, "round": round, "role_and_round": f"{role} {round}", **of_game(record)}


@once
def statements(record: Record) -> list[tuple[Turn, tuple[str, tuple[int], dict[str, str]]]]:
    """Each with the subject, turns and labels of an observation about it."""
    return [
        (turn, (record.subject(turn.seat), (turn.position,), of_statement(record, turn)))
        for turn in record.all("statement")
    ]


@sheet.measure("Words per statement", kind="mean", breakdowns=_OVER_TIME)
def words_per_statement(record: Record) -> Iterator[Observation]:
    """Words in a statement. One that failed or timed out is unscored, not silent."""
    for turn, about in statements(record):
        yield Observation(None if turn.fallback else count_words(turn.text), *about)


@sheet.measure("New content per statement", kind="mean", breakdowns=_OVER_TIME)
def new_words_per_statement(record: Record) -> Iterator[Observation]:
    """Different words of four letters or more in a statement that nobody had said in that game."""
    said: set[str] = set()
    for turn, about in statements(record):
        new = content_words(turn.text) - said
        said |= new
        yield Observation(None if turn.fallback else len(new), *about)


@once
def _lessons(record: Record) -> dict[int, set[str]]:
    """The words of each list that was rewritten after this game, by its turn's position."""
    written = (turn for turn in record.all("reflection") if not turn.fallback)
    lists = {turn.position: content_words(" ".join(turn.data["lessons"])) for turn in written}
    return {position: words for position, words in lists.items() if words}


@sheet.measure("How alike the lessons are", kind="mean", most=1, breakdowns=("game_in_series",))
def lesson_similarity(record: Record) -> Iterator[Observation]:
    """After a game, the words of four letters or more that two players' lessons share, as a part
    of those in either (Jaccard), averaged over the pairs of players. 1 is the same words."""
    lists = _lessons(record)
    if len(lists) > 1:
        alike = fmean(len(a & b) / len(a | b) for a, b in combinations(lists.values(), 2))
        yield Observation(alike, "", tuple(lists), of_game(record))


@sheet.extra("lessons", "What the lessons come to")
class Lessons:
    """For each game of a series, how alike the lessons written after it are, and the words of four
    letters or more that the most lists hold."""

    def __init__(self) -> None:
        self.alike: dict[int, list[float]] = defaultdict(list)
        self.words: dict[int, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        for seen in lesson_similarity(record):
            index = record.game_in_series or 1
            self.alike[index].append(seen.value or 0.0)
            for words in _lessons(record).values():
                self.words[index].update(sorted(words))

    def result(self) -> dict[str, Any]:
        rows = [
            {
                "game_in_series": index,
                "games": len(alike),
                "similarity": round(fmean(alike), 3),
                "shared_words": ", ".join(
                    word for word, lists in self.words[index].most_common(WORDS_LISTED) if lists > 1
                ),
            }
            for index, alike in sorted(self.alike.items())
        ]
        return {"rows": rows, "note": "" if rows else "No two players wrote lessons."}
