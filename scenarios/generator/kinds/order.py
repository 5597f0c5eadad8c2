"""The culprit's route runs in a circle: each room was reached before the next."""

from collections.abc import Iterator
from operator import lt
from random import Random

from scenarios.generator.kinds.base import (
    EITHER_OR_ANOTHER,
    SUSPECTS,
    Account,
    Thread,
    accusation,
)
from scenarios.generator.logic import Name, Rule, Statement, Value

ROOMS = 5


class Order(Thread):
    """The rooms stand in a ring, and each statement says which of two neighbours came first.

    An account goes round one way. The clues go round the other way from the truth.
    """

    kind = "order"
    chains = (
        ("first", "way"),
        ("first", "way", "way"),
        ("first", "way", "first", "way"),
        ("culprit", "habit", "first", "way"),
        ("first", "way", "way", "first", "way"),
        ("culprit", "habit", "way", "first", "way"),
        ("culprit", "habit", "first", "way", "first", "way"),
    )
    domains = {"culprit": EITHER_OR_ANOTHER} | {str(room): range(ROOMS) for room in range(ROOMS)}

    def account(self, chance: Random) -> Account:
        return {"turn": chance.choice((1, -1))}

    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        if "culprit" in self.chain:
            yield accusation(said)
        links = [key for key in self.chain if key != "culprit"]
        habits = [truth["turn"] * (1 if who == truth["culprit"] else -1) for who in (0, 1)]
        turns = {"first": said["turn"], "way": -truth["turn"], "habit": habits[0]}
        for room, key in enumerate(links):
            pair = (room, (room + 1) % len(links))
            earlier, later = pair[:: turns[key]]
            so_first, so_last = (0, pair[1])[:: said["turn"]]
            rooms = {"place": pair[0], "other_place": pair[1], "earlier": earlier, "later": later}
            rooms |= {"so_first": so_first, "so_last": so_last}
            blanks: dict[str, Value] = {name: Name("places", at) for name, at in rooms.items()}
            blanks |= {**SUSPECTS, "culprit": Name("suspects", said["culprit"])}
            rule = Rule((str(earlier), str(later)), lt)
            if key == "habit":
                rule = Rule(("culprit", *rule.unknowns), _keeps_habit)
            yield Statement(key, blanks, rule=rule, is_answer=key == "first")


def _keeps_habit(who: int, earlier: int, later: int) -> bool:
    """The first suspect goes one way, the second the other, and anyone else as they please."""
    return (earlier < later, later < earlier, True)[who]
