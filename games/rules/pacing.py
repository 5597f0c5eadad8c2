"""When a masked move lands. Nothing here knows whether a person or a model made it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

READING_SECONDS = (2.0, 7.0)
CHARACTERS_A_SECOND = (3.5, 6.5)
# Until a seat has moved, it may prove slow. So each first move may take this many times as long.
FIRST_MOVE_FACTOR = (1.0, 4.0)
# Copying a slow seat's time exactly would mark the copies.
FOLLOWING_FACTOR = (0.85, 1.15)
SHARE_OF_THE_DEADLINE = (0.8, 0.98)


@dataclass(frozen=True)
class Made:
    """A move of `length` characters, which its seat had ready `seconds` into its turn."""

    seat: str
    length: int
    seconds: float

    @property
    def slowness(self) -> float:
        return self.seconds / _usual_seconds(self.length)


def lands_after(move: Made, earlier: Sequence[Made] | None, deadline: int, chance: Random) -> float:
    """Seconds into its turn: when it is ready, a typist is done, and the slowest seat would be.

    A hold cannot hurry a slow seat, so the others slow down to its pace in the `earlier` moves.
    With None for those, as when nobody is there to compare the seats, only the typist counts.
    """
    seconds = chance.uniform(*READING_SECONDS) + move.length / chance.uniform(*CHARACTERS_A_SECOND)
    if earlier is not None:
        if not any(made.seat == move.seat for made in earlier):
            seconds *= chance.uniform(*FIRST_MOVE_FACTOR)
        slowest = _moves_of_the_slowest(earlier)
        if slowest and slowest[0].seat != move.seat:
            slowness = chance.choice(slowest).slowness * chance.uniform(*FOLLOWING_FACTOR)
            seconds = max(seconds, slowness * _usual_seconds(move.length))
    return max(move.seconds, min(seconds, deadline * chance.uniform(*SHARE_OF_THE_DEADLINE)))


def _moves_of_the_slowest(moves: Sequence[Made]) -> list[Made]:
    by_seat = defaultdict(list)
    for move in moves:
        by_seat[move.seat].append(move)
    return max(by_seat.values(), key=lambda own: fmean(m.slowness for m in own), default=[])


def _usual_seconds(length: int) -> float:
    """The yardstick that makes the times of long and short moves comparable."""
    return 5 + length / 5
