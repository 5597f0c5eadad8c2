"""The job began, ended or was left behind on the wrong side of a known moment."""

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

JOB_MINUTES = range(20, 55, 5)
LINGER_MINUTES = (5, 10, 15)
# The spans that add up to the moment of which a chain's last clue speaks.
SPANS = {"began": ("start",), "done": ("start", "took"), "left": ("start", "took", "linger")}


class Time(Thread):
    kind = "time"
    chains = (
        ("start", "began_clock"),
        ("start", "event_at", "began_event"),
        ("start", "took", "done_clock"),
        ("start", "took", "event_at", "done_event"),
        ("culprit", "pace", "start", "done_clock"),
        ("culprit", "pace", "start", "event_at", "done_event"),
        ("culprit", "pace", "start", "linger", "event_at", "left_event"),
    )
    # A clue on time gives only a bound, so the extremes of an unknown decide it.
    domains = {
        "culprit": EITHER_OR_ANOTHER,
        "start": (0, 600),
        "event": (0, 600),
        "took": (5, *JOB_MINUTES, 120),
        "linger": (5, 120),
    }

    def __init__(self, chain: Chain, chance: Random) -> None:
        super().__init__(chain, chance)
        self.spans = SPANS[chain[-1].partition("_")[0]]
        self.earliest = chance.randrange(130, 230, 5)
        self.paces = chance.sample(JOB_MINUTES, 2)
        usual = 35 * ("took" in self.spans) + 10 * ("linger" in self.spans)
        self.limit = odd_minute(self.earliest + usual, chance)

    def account(self, chance: Random) -> Account:
        return {
            "start": chance.choice(clock_times(self.earliest)),
            "took": chance.choice(JOB_MINUTES),
            "linger": chance.choice(LINGER_MINUTES),
        }

    def statements(self, truth: Account, said: Account) -> Iterator[Statement]:
        limit, paces, took = self.limit, self.paces, self._took(said)
        is_after = self._moment(truth) > limit
        blanks: dict[str, Value] = {
            **SUSPECTS,
            "pace": paces[0],
            "other_pace": paces[1],
            "culprit": Name("suspects", said["culprit"]),
            "start": Clock(said["start"]),
            "took": took,
            "end": Clock(said["start"] + took),
            "linger": said["linger"],
            "moment": Clock(self._moment(said)),
            "event": Name("events", 0),
            "limit": Clock(limit),
            "side": side(self._moment(truth), limit),
            "said_side": side(self._moment(said), limit),
        }
        for key in self.chain:
            match key:
                case "culprit":
                    yield accusation(said)
                case "start" | "took" | "linger":
                    yield answer(key, said[key], **blanks)
                case "pace":
                    rule = Rule(("culprit", "took"), lambda who, job: who > 1 or job == paces[who])
                    yield Statement(key, blanks, rule=rule)
                case "event_at":
                    yield Statement(key, blanks, {"event": limit})
                case "began_clock" | "done_clock":
                    rule = Rule(self.spans, lambda *spans: (sum(spans) > limit) == is_after)
                    yield Statement(key, blanks, rule=rule)
                case _:
                    unknowns = ("event", *self.spans)
                    rule = Rule(unknowns, lambda event, *spans: (sum(spans) > event) == is_after)
                    yield Statement(key, blanks, rule=rule)

    def _took(self, account: Account) -> int:
        return self.paces[account["culprit"]] if "pace" in self.chain else account["took"]

    def _moment(self, account: Account) -> int:
        spans = {**account, "took": self._took(account)}
        return sum(spans[name] for name in self.spans)
