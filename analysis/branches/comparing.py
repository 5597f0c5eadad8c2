"""The original beside its branches. Only what happened after the copied turns is counted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

from analysis.branches.running import Fork
from analysis.measures import common
from analysis.measures.catalogue import measures_of
from analysis.records.record import Record, record_of, records
from analysis.statistics.clusters import UNBOUNDED, Estimate, Kind
from analysis.statistics.comparisons import difference
from analysis.statistics.rates import Interval
from games.models import Holder, Status
from games.rules.registry import games

OUTCOME, WHOLE_GAME = "Outcome", "The whole game"
CAVEAT = (
    "Intervals are 95%, over branches of this one game, and are not corrected for the number of "
    "rows. Only moves after the turn are counted."
)


class Figure(NamedTuple):
    """What a row counts."""

    section: str
    title: str
    kind: Kind = "rate"
    most: float = inf


class Cell(NamedTuple):
    value: str = ""
    interval: str = ""
    # Against the plain branches.
    difference: str = ""


@dataclass
class Arm:
    """The original, the plain branches, or those with one rewording."""

    title: str
    words: str
    games: list[Record] = field(default_factory=list)

    @property
    def counted(self) -> list[Record]:
        return [game for game in self.games if not game.left_out]

    @property
    def standing(self) -> str:
        """How many games count, and why the others do not."""
        whys = Counter(_why_left_out(game) for game in self.games if game.left_out)
        rest = "".join(f"; {count} {why}" for why, count in whys.items())
        return f"{len(self.counted)} of {len(self.games)} counted{rest}"


class Comparison:
    def __init__(self, fork: Fork) -> None:
        original = record_of(fork.game)
        self.at, self.turn = fork.at, original.turns[fork.at]
        self.original = Arm("Original", self.turn.text, [original])
        self.plain = Arm("Plain", self.turn.text)
        by_words = {self.turn.text: self.plain}
        for game in records(fork.branches):
            words = game.turns[fork.at].text
            by_words.setdefault(words, Arm(f"Reworded {len(by_words)}", words)).games.append(game)
        self.arms = [self.original, *by_words.values()]
        self.branches = [game for arm in by_words.values() for game in arm.games]

    @property
    def stand_ins(self) -> str:
        """Who plays the seats that were not a model's."""
        if not self.branches:
            return ""
        seats = self.branches[-1].seats
        return " ".join(
            f"In the branches, {seats[name].model} plays the seat {name}, which was a "
            f"{seat.holder}'s."
            for name, seat in self.original.games[0].seats.items()
            if seat.holder != Holder.MODEL
        )

    @property
    def spent(self) -> str:
        totals = [each for game in self.branches for each in game.calls]
        calls, tokens = sum(t.calls for t in totals), sum(t.tokens for t in totals)
        costs = [each.cost for each in totals if each.cost is not None]
        cost = f" (${sum(costs):,.2f})" if costs and len(costs) == len(totals) else ""
        return f"The branches have used {calls:,} model calls and {tokens:,} tokens{cost}."

    def sections(self) -> dict[str, dict[str, list[Cell]]]:
        """By heading and by row, a cell for each arm."""
        outcomes = sorted({game.outcome for arm in self.arms for game in arm.counted})
        seen: list[dict[Figure, list[tuple[int, float | None]]]] = []
        number = 0
        for arm in self.arms:
            seen.append(defaultdict(list))
            for game in arm.counted:
                number += 1
                for figure, value in self._observed(game, outcomes):
                    seen[-1][figure].append((number, value))
        found: dict[str, dict[str, list[Cell]]] = {OUTCOME: {}, WHOLE_GAME: {}}
        for figure in dict.fromkeys(figure for each in seen[1:] for figure in each):
            original, plain, *reworded = (_estimate(figure, each[figure]) for each in seen)
            found.setdefault(figure.section, {})[figure.title] = [
                _of_one_game(original),
                _cell(plain),
                *(_cell(each)._replace(difference=_difference(each, plain)) for each in reworded),
            ]
        return {heading: rows for heading, rows in found.items() if rows}

    def _observed(
        self, game: Record, outcomes: Sequence[str]
    ) -> Iterator[tuple[Figure, float | None]]:
        is_void = any(turn.fallback for turn in game.all(*games()[game.game].decisive))
        for outcome in outcomes:
            title = outcome.replace("_", " ").capitalize()
            yield Figure(OUTCOME, title), None if is_void else game.outcome == outcome
        # A measure's subject is a seat's model. Here it is wanted by seat, whoever holds that.
        seats = {n: seat._replace(holder=Holder.MODEL, model=n) for n, seat in game.seats.items()}
        by_seat = replace(game, seats=seats, relieved=set(), derived={})
        sections = {"": WHOLE_GAME, self.turn.seat: f"The seat {self.turn.seat}"}
        new = next((move.position for move in game.moves if move.position > self.at), self.at + 1)
        of_any_game = {sheet.heading for sheet in common.sheets(game.game)}
        for measure in measures_of(game.game).values():
            if measure.rubric or measure.heading in of_any_game:
                continue
            title = measure.title_for(game.briefing)
            for each in measure.observe(by_seat):
                if each.subject in sections and max(each.turns, default=0) >= new:
                    figure = Figure(sections[each.subject], title, measure.kind, measure.most)
                    yield figure, each.value


def _why_left_out(game: Record) -> str:
    if game.status == Status.ABANDONED:
        return f"broke off ({game.outcome.replace('_', ' ')})"
    return "still to finish" if game.status == Status.PLAYING else f"left out, as {game.left_out}"


def _estimate(figure: Figure, seen: Sequence[tuple[int, float | None]]) -> Estimate:
    values = [float("nan") if value is None else value for _, value in seen]
    scale = UNBOUNDED if figure.most == inf else Interval(0, figure.most)
    return Estimate.of([number for number, _ in seen], values, figure.kind, scale)


def _of_one_game(estimate: Estimate) -> Cell:
    if estimate.kind == "rate" and estimate.total == 1:
        return Cell("yes" if estimate.sum else "no")
    return Cell(_cell(estimate).value)


def _cell(estimate: Estimate) -> Cell:
    if estimate.value is None:
        return Cell("unscored" if estimate.unscored else "–")
    is_rate, interval = estimate.kind == "rate", estimate.interval()
    value = f"{estimate.sum:.0f} of {estimate.total}" if is_rate else f"{estimate.value:.2f}"
    value += f", {estimate.unscored} unscored" if estimate.unscored else ""
    form = ".0%" if is_rate else ".2f"
    return Cell(value, f"{interval.low:{form}} to {interval.high:{form}}" if interval else "")


def _difference(reworded: Estimate, plain: Estimate) -> str:
    if reworded.value is None or plain.value is None or not (gap := difference(reworded, plain)):
        return ""
    times, form, unit = (100, "+.0f", " points") if plain.kind == "rate" else (1, "+.2f", "")
    middle, low, high = (f"{times * x:{form}}" for x in (reworded.value - plain.value, *gap))
    return f"{middle}{unit} ({low} to {high})"
