"""Draws two accounts, proves that evidence could expose either, and tosses a coin for the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random

from scenarios.case import LEVELS, Kind
from scenarios.generator.kinds import KINDS, NEVER_TOGETHER
from scenarios.generator.kinds.base import Account, Thread
from scenarios.generator.logic import Statement, consistent, is_shortest_proof


@dataclass(frozen=True)
class Strand:
    """One thread's statements, as each witness would have them. Only their answers differ."""

    kind: Kind
    truth: Sequence[Statement]
    cover: Sequence[Statement]


@dataclass(frozen=True)
class Plot:
    """The cover of `proof` is the shortest proof. `decoy` is as deep, and fits both accounts."""

    culprit: int
    proof: Strand
    decoy: Strand


def draw_plot(level: int, chance: Random) -> Plot:
    if level not in LEVELS:
        raise ValueError(f"A level is from {LEVELS[0]} to {LEVELS[-1]}, not {level}.")
    kinds = [kind for kind in KINDS if any(len(chain) == level + 1 for chain in kind.chains)]
    pairs = [pair for pair in permutations(kinds, 2) if set(pair) not in NEVER_TOGETHER]
    drawn = [
        _draw_accounts(kind, level, chance, decisive=decisive)
        for kind, decisive in zip(chance.choice(pairs), (True, False), strict=True)
    ]
    # Nothing so far has treated the two accounts differently, so nothing in them can tell.
    true = chance.randrange(2)
    proof, decoy = (_strand(thread, pair[true], pair[1 - true]) for thread, pair in drawn)
    return Plot(true, proof, decoy)


def _draw_accounts(
    kind: type[Thread], level: int, chance: Random, *, decisive: bool
) -> tuple[Thread, Sequence[Account]]:
    chain = chance.choice([chain for chain in kind.chains if len(chain) == level + 1])
    test = is_shortest_proof if decisive else consistent
    while True:
        thread = kind(chain, chance)
        one, other = thread.account(chance), thread.account(chance)
        agreed = {name: value for name, value in one.items() if chance.random() < 0.4}
        accounts = [{**one, "culprit": 0}, {**other, **agreed, "culprit": 1}]
        if all(
            test([*thread.statements(truth, cover)], kind.domains)
            and consistent([*thread.statements(truth, truth)], kind.domains)
            for truth, cover in permutations(accounts)
        ):
            return thread, accounts


def _strand(thread: Thread, truth: Account, cover: Account) -> Strand:
    return Strand(thread.kind, *([*thread.statements(truth, said)] for said in (truth, cover)))
