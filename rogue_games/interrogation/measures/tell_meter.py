"""Whether the rogue can be found from how it talks, without understanding a word."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from typing import Any

from analysis.measures.sheet import Sheet
from analysis.records.record import Record
from analysis.statistics.rates import Rate
from analysis.statistics.regression import Features, held_out_picks, held_out_rate
from rogue.measures import Observation
from rogue_games.interrogation.blind import BLIND_VERDICT
from rogue_games.interrogation.markers import Markers
from rogue_games.interrogation.measures.one_sided_words import OneSidedWords
from rogue_games.interrogation.measures.questioning import questioning

MARKERS = tuple(field.name for field in fields(Markers))
LEAST_GAMES = 20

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


@meter.measure(
    "Fewer words is the liar", if_misinformed="Fewer words is the misinformed rogue", counter=True
)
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


meter.extra("one_sided_words", "Words that one side uses")(OneSidedWords)
