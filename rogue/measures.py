"""What a measure is written with, in a game's package or in a file beside a plan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal


# Not frozen: a report makes millions, and freezing triples the time that takes.
@dataclass(slots=True)
class Observation:
    """One thing counted in one game. A value of None is unscored, which is not zero."""

    value: float | None
    # The model that it is about, or "person"; blank when it is about the whole game.
    subject: str = ""
    # The positions of the turns behind it.
    turns: tuple[int, ...] = ()
    # Further labels that the measure may be broken down by, such as a role or a round.
    by: Mapping[str, str] = field(default_factory=dict)
    # What guessing would score here, where that makes sense.
    chance: float | None = None
    # The failure or silence that bears on it. Rogue fills this in from `turns`.
    failure: str = ""


# It is given the record of one game.
Observe = Callable[[Any], Iterable[Observation]]


@dataclass(frozen=True)
class Declared:
    """A function that `measure` has marked. It can still be called."""

    observe: Observe
    title: str
    kind: Literal["rate", "mean"]
    most: float
    breakdowns: tuple[str, ...]

    def __call__(self, record: Any) -> Iterable[Observation]:
        return self.observe(record)


def measure(
    title: str,
    *,
    kind: Literal["rate", "mean"] = "rate",
    most: float = inf,
    breakdowns: Sequence[str] = (),
) -> Callable[[Observe], Declared]:
    """Declares a measure. The function's name is the measure's, and its docstring the definition.

    A rate's values are true or false. A mean's are numbers, and `most` is the top of its scale.
    `breakdowns` are the keys of `Observation.by` that a report should show.
    """
    if not isinstance(title, str) or not title.strip():
        raise TypeError('A measure needs a title, as in @measure("Questions").')
    if kind not in ("rate", "mean"):
        raise ValueError(f'A measure\'s kind is "rate" or "mean", not {kind!r}.')
    shown = (breakdowns,) if isinstance(breakdowns, str) else tuple(breakdowns)
    return lambda observe: Declared(observe, title, kind, most, shown)
