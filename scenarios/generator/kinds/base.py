"""What every kind of contradiction provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from random import Random
from typing import ClassVar

from scenarios.case import Kind
from scenarios.generator.logic import Domains, Name, Statement, Value, answer

# What one witness says, by the name of each detail. Its "culprit" is 0 or 1.
Account = Mapping[str, int]
Chain = tuple[str, ...]
# A clue names two suspects or rooms, but never says that there is no third.
EITHER_OR_ANOTHER = range(3)
SUSPECTS = {"suspect": Name("suspects", 0), "other_suspect": Name("suspects", 1)}


class Thread(ABC):
    """A few questions, and the clues that bear on them.

    A chain lists the statements in the order of their proof, so its level is one less than its
    length. Whatever is drawn in `__init__` is drawn before there is any account.
    """

    kind: ClassVar[Kind]
    chains: ClassVar[tuple[Chain, ...]]
    domains: ClassVar[Domains]

    def __init__(self, chain: Chain, chance: Random) -> None:
        self.chain = chain

    @abstractmethod
    def account(self, chance: Random) -> Account:
        """The details of one account, apart from its culprit."""

    @abstractmethod
    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        """The chain, with the answers of `said` and the clues that `truth` would leave."""


def accusation(said: Account, **blanks: Value) -> Statement:
    return answer("culprit", said["culprit"], culprit=Name("suspects", said["culprit"]), **blanks)


def side(moment: int, limit: int) -> Name:
    """The word "before" or "after"."""
    return Name("sides", moment > limit)


def clock_times(first: int) -> list[int]:
    """For an answer, which is never on the hour, since "3:00" is read as the number three."""
    return [minutes for minutes in range(first, first + 45, 5) if minutes % 60]


def odd_minute(first: int, chance: Random) -> int:
    """For a clue, so that it never ties with a time in an answer."""
    return first + 5 * chance.randrange(8) + chance.randint(1, 4)
