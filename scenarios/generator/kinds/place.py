"""The culprit cannot have hidden there."""

from collections.abc import Iterator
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

# A room, the key that opens it and the dirt that it leaves have the same number.
ROOMS = {
    f"{prefix}{blank}": Name(among, number)
    for number, prefix in enumerate(("", "other_"))
    for blank, among in (("place", "places"), ("key", "keys"), ("dirt", "dirt"))
}


class Place(Thread):
    kind = "place"
    chains = (
        ("hid", "sealed"),
        ("hid", "dirt", "clean"),
        ("hid", "locks", "culprit", "keys"),
        ("culprit", "keys", "hideouts", "dirt", "covered"),
    )
    domains = dict.fromkeys(("culprit", "hid", "key", "covered"), EITHER_OR_ANOTHER)

    def __init__(self, chain: Chain, chance: Random) -> None:
        super().__init__(chain, chance)
        self.rooms = range(3 if "sealed" in chain else 2)
        self.unused = chance.sample(self.rooms, 2)

    def account(self, chance: Random) -> Account:
        return {"room": chance.choice(self.rooms)}

    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        unused = next(room for room in self.unused if room != truth["room"])
        keys = [truth["room"] if who == truth["culprit"] else unused for who in (0, 1)]
        held = keys[said["culprit"]]
        # The room that the proof arrives at: the one that was named, or the one that the key fits.
        room = said["room"] if "hid" in self.chain else held
        blanks: dict[str, Value] = {
            **ROOMS,
            **SUSPECTS,
            "culprit": Name("suspects", said["culprit"]),
            "hid": Name("places", room),
            "needed": Name("keys", room),
            "coat": Name("dirt", room),
            "covered": Name("dirt", said["room"]),
            "held": Name("keys", held),
            "sealed": Name("places", unused),
            "clean": Name("dirt", unused),
            "owned": Name("keys", keys[0]),
            "other_owned": Name("keys", keys[1]),
        }
        rules = {
            "sealed": Rule(("hid",), lambda hid: hid != unused),
            "dirt": Rule(("hid", "covered"), lambda hid, dirt: hid > 1 or dirt == hid),
            "clean": Rule(("covered",), lambda dirt: dirt != unused),
            "locks": Rule(("hid", "key"), lambda hid, key: hid > 1 or key == hid),
            "hideouts": Rule(("hid", "key"), lambda hid, key: hid < 2 and key == hid),
            "keys": Rule(("culprit", "key"), lambda who, key: who > 1 or key == keys[who]),
        }
        for key in self.chain:
            if key in rules:
                yield Statement(key, blanks, rule=rules[key])
            elif key == "culprit":
                yield accusation(said, needed=blanks["needed"])
            else:
                yield answer(key, said["room"], **blanks)
