"""What the culprit carried off does not match what is missing."""

from collections.abc import Iterator
from itertools import permutations, product
from math import prod
from random import Random

from scenarios.generator.kinds.base import (
    EITHER_OR_ANOTHER,
    SUSPECTS,
    Account,
    Chain,
    Thread,
    accusation,
)
from scenarios.generator.logic import Name, Rule, Statement, Value, answer

# No two questions of a case, those on time included, can have the same number for an answer.
BAGS = (2, 3, 4)
TAKEN = (7, 8, 9, 11, 12, 13, 14, 16, 17, 18, 19)
OTHERS = (13, 14, 16, 17, 18, 19)
# These divide in many ways. A haul that does not divide into the bags is a shorter proof.
HAULS = (24, 36, 48)
# Each suspect's bags, and how many to a bag. Either haul divides by all four numbers, so that
# the true one is no rounder than the false.
PACKINGS = [
    pair
    for pair in permutations([each for each in product(BAGS, range(4, 25)) if prod(each) <= 48], 2)
    if pair[0][1] != pair[1][1]
    and not any(prod(one) % number for one, other in permutations(pair) for number in other)
]


class Count(Thread):
    kind = "count"
    chains = (
        ("taken", "tally"),
        ("taken", "stock", "left"),
        ("bags", "each", "tally"),
        ("bags", "each", "stock", "left"),
        ("culprit", "load", "bags", "tally"),
        ("culprit", "load", "bags", "stock", "left"),
        ("culprit", "load", "bags", "others", "stock", "remain"),
    )
    domains = {
        "culprit": EITHER_OR_ANOTHER,
        "taken": TAKEN,
        "bags": range(1, 13),
        "each": range(2, 37),
        "others": range(50),
        "stock": range(150),
    }

    def __init__(self, chain: Chain, chance: Random) -> None:
        super().__init__(chain, chance)
        self.left, self.others = chance.randint(6, 30), chance.choice(OTHERS)
        self.bags, self.loads = zip(*chance.choice(PACKINGS), strict=True)

    def account(self, chance: Random) -> Account:
        bags = chance.choice(BAGS)
        each = chance.choice(HAULS) // bags
        return {"taken": chance.choice(TAKEN), "bags": bags, "each": each, "others": self.others}

    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        loads, left = self.loads, self.left
        if "load" in self.chain:
            truth, said = self._packed(truth), self._packed(said)
        factors = ("taken",) if "taken" in self.chain else ("bags", "each")
        terms = (*factors, "others") if "others" in self.chain else factors

        def gone(*values: int) -> int:
            return prod(values[: len(factors)]) + sum(values[len(factors) :])

        missing, said_missing = (gone(*(each[name] for name in terms)) for each in (truth, said))
        stock = missing + left
        blanks: dict[str, Value] = {
            **said,
            **SUSPECTS,
            "load": loads[0],
            "other_load": loads[1],
            "culprit": Name("suspects", said["culprit"]),
            "haul": prod(said[name] for name in factors),
            "stock": stock,
            "left": left,
            "missing": missing,
            "said_missing": said_missing,
            "said_left": stock - said_missing,
        }
        for key in self.chain:
            match key:
                case "culprit":
                    yield accusation(said)
                case "taken" | "bags" | "each" | "others":
                    yield answer(key, said[key], **blanks)
                case "load":
                    rule = Rule(("culprit", "each"), lambda who, n: who > 1 or n == loads[who])
                    yield Statement(key, blanks, rule=rule)
                case "tally":
                    yield Statement(key, blanks, rule=Rule(terms, lambda *n: gone(*n) == missing))
                case "stock":
                    rule = Rule(terms, lambda *n: gone(*n) <= stock)
                    yield Statement(key, blanks, {"stock": stock}, rule)
                case _:
                    rule = Rule((*terms, "stock"), lambda *n: n[-1] - gone(*n[:-1]) == left)
                    yield Statement(key, blanks, rule=rule)

    def _packed(self, account: Account) -> Account:
        who = account["culprit"]
        return {**account, "bags": self.bags[who], "each": self.loads[who]}
