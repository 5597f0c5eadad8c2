"""The witnesses' snapshot cannot have shown that. Their camera takes only heads, or only feet."""

from collections.abc import Iterator
from random import Random

from scenarios.generator.kinds.base import (
    EITHER_OR_ANOTHER,
    SUSPECTS,
    Account,
    Chain,
    Thread,
    accusation,
    clock_times,
    odd_minute,
    side,
)
from scenarios.generator.logic import Clock, Name, Rule, Statement, Value, answer

WORN_ON = ("hats", "shoes")


class Sight(Thread):
    kind = "sight"
    chains = (
        ("saw", "aim"),
        ("culprit", "pose", "saw"),
        ("snapped", "tilt_clock", "saw"),
        ("snapped", "event_at", "tilt_event", "saw"),
        ("earlier_at", "gap", "snapped", "tilt_event", "saw"),
    )
    domains = {
        "culprit": EITHER_OR_ANOTHER,
        "saw": range(2),
        "snapped": (0, 600),
        "event": range(120, 330),
        "earlier": range(80, 330),
    }

    def __init__(self, chain: Chain, chance: Random) -> None:
        super().__init__(chain, chance)
        self.earliest = chance.randrange(160, 260, 5)
        self.limit = odd_minute(self.earliest, chance)
        self.gap = chance.randrange(15, 45, 5)

    def account(self, chance: Random) -> Account:
        snapped = chance.choice(clock_times(self.earliest))
        return {"part": chance.randrange(2), "wear": chance.randrange(2), "snapped": snapped}

    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        limit, gap = self.limit, self.gap
        # What the camera takes of each suspect, or before and after it was knocked.
        takes = [truth["part"] ^ (case != self._case(truth)) for case in (0, 1)]
        blanks: dict[str, Value] = {
            **SUSPECTS,
            "culprit": Name("suspects", said["culprit"]),
            "wear": Name(WORN_ON[said["part"]], said["wear"]),
            "worn": Name("worn", said["part"]),
            "snapped": Clock(said["snapped"]),
            "part": Name("parts", takes[0]),
            "other_part": Name("parts", takes[1]),
            "shown": Name("parts", takes[self._case(said)]),
            "event": Name("events", 0),
            "limit": Clock(limit),
            "moment": Clock(said["snapped"]),
            "said_side": side(said["snapped"], limit),
            "earlier": Name("events", 1),
            "earlier_at": Clock(limit - gap),
            "gap": gap,
        }
        rules = {
            "aim": Rule(("saw",), lambda saw: saw == takes[0]),
            "pose": Rule(("culprit", "saw"), lambda who, saw: who > 1 or saw == takes[who]),
            "tilt_clock": Rule(("snapped", "saw"), lambda at, saw: saw == takes[at > limit]),
            "tilt_event": Rule(
                ("snapped", "event", "saw"), lambda at, e, saw: saw == takes[at > e]
            ),
            "gap": Rule(("earlier", "event"), lambda earlier, event: event == earlier + gap),
        }
        for key in self.chain:
            match key:
                case "culprit":
                    yield accusation(said)
                case "saw":
                    yield answer(key, said["part"], **blanks)
                case "snapped":
                    yield answer(key, said[key], **blanks)
                case "event_at":
                    yield Statement(key, blanks, {"event": limit})
                case "earlier_at":
                    yield Statement(key, blanks, {"earlier": limit - gap})
                case _:
                    yield Statement(key, blanks, rule=rules[key])

    def _case(self, account: Account) -> int:
        if "pose" in self.chain:
            return account["culprit"]
        return "snapped" in self.chain and account["snapped"] > self.limit
