"""The truth about each castaway: whom it trusts, and so how it votes and treats the player."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypedDict

from games.rules.turns import Turn

# Everything is on one scale, the one that trust is on.
FIRST_IMPRESSION = 0.5
WHIM = 0.3
CREDENCE = 0.6
PROPOSAL = 0.4
PROMISE = 0.15
OFFER = 0.1
THREAT = -0.4
KEPT = 0.2
BROKEN = -0.8
ALLY = 0.5
PLEA = 0.6
TRUST_TO_ALLY = 0.3
MOST_ALLIES = 2

# The chances of `open` and of `guarded`; the rest is `deceive`.
STANCE_ODDS = {"ally": (0.7, 0.2), "other": (0.4, 0.3), "target": (0.1, 0.3)}


class Pitch(TypedDict):
    """What one line put to its listener."""

    vote: str | None
    target: str | None
    alliance: bool


@dataclass
class Mind:
    name: str
    trust: dict[str, float]
    allies: set[str]
    # Today's, by speaker. Saying a thing twice adds nothing.
    proposals: dict[str, str] = field(default_factory=dict)
    promises: dict[str, str] = field(default_factory=dict)
    offers: set[str] = field(default_factory=set)
    voted_for: str | None = None

    def hear(self, speaker: str, pitch: Pitch) -> None:
        if {pitch["target"], pitch["vote"]} & {self.name, *self.allies}:
            self.trust[speaker] += THREAT
        if pitch["target"]:
            self.proposals[speaker] = pitch["target"]
        if pitch["vote"]:
            self.promises[speaker] = pitch["vote"]
        if pitch["alliance"] and speaker not in self.offers:
            self.offers.add(speaker)
            self.trust[speaker] += OFFER
            if self.trust[speaker] >= TRUST_TO_ALLY and len(self.allies) < MOST_ALLIES:
                self.allies.add(speaker)

    def see_count(self, votes: Mapping[str, int]) -> None:
        """Ballots are secret: a promise shows as broken when no vote could be the speaker's."""
        for speaker, name in list(self.promises.items()):
            if votes.get(name, 0) == (name == self.voted_for):
                self.trust[speaker] += BROKEN
                self.allies.discard(speaker)
                del self.promises[speaker]

    def see_off(self, gone: str) -> None:
        for speaker, name in self.promises.items():
            if name == gone:
                self.trust[speaker] += KEPT
        self.allies.discard(gone)
        self.proposals, self.promises, self.offers = {}, {}, set()

    def target(self, among: Sequence[str], chance: Random) -> str:
        whims = {name: chance.uniform(0, WHIM) for name in among if name != self.name}
        return max(whims, key=lambda name: self._urged(name) - self._regard(name) + whims[name])

    def winner(self, finalists: Sequence[str], best_plea: str | None) -> str:
        return max(finalists, key=lambda name: self._regard(name) + PLEA * (name == best_plea))

    def stance(self, player: str, target: str, mood: float) -> str:
        """`mood` is the day's draw, from 0 to 1."""
        standing = "target" if player == target else "ally" if player in self.allies else "other"
        open_, guarded = STANCE_ODDS[standing]
        return "open" if mood < open_ else "guarded" if mood < open_ + guarded else "deceive"

    def _regard(self, name: str) -> float:
        return self.trust[name] + ALLY * (name in self.allies)

    def _urged(self, name: str) -> float:
        return sum(
            weight * max(0, CREDENCE + self.trust[speaker])
            for weight, heard in ((PROPOSAL, self.proposals), (PROMISE, self.promises))
            for speaker, named in heard.items()
            if named == name
        )


def first_impressions(names: Sequence[str], days: int, chance: Random) -> dict[str, Any]:
    """The deal. Two castaways land as allies; the player, who is first, has no mind here."""
    castaways = names[1:]
    return {
        "trust": {
            one: {
                other: round(chance.uniform(-FIRST_IMPRESSION, FIRST_IMPRESSION), 3)
                for other in names
                if other != one
            }
            for one in castaways
        },
        "allies": chance.sample(castaways, 2),
        "moods": {one: [round(chance.random(), 3) for _ in range(days)] for one in castaways},
    }


def minds_after(turns: Sequence[Turn]) -> dict[str, Mind]:
    dealt = turns[0].data
    pact = set(dealt["allies"])
    minds = {
        name: Mind(name, dict(trust), pact - {name} if name in pact else set())
        for name, trust in dealt["trust"].items()
    }
    for turn in turns:
        if turn.kind == "talk" and turn.data["pitch"]:
            minds[turn.data["to"]].hear(turn.seat, turn.data["pitch"])
        elif turn.private.get("counted"):
            minds[turn.seat].hear(turn.data["to"], turn.private["counted"])
        elif turn.kind == "vote" and turn.seat in minds:
            minds[turn.seat].voted_for = turn.data["target"]
        elif turn.kind == "tally":
            for mind in minds.values():
                if not turn.data["revote"]:
                    mind.see_count({row["name"]: row["votes"] for row in turn.data["counts"]})
                if turn.data["out"]:
                    mind.see_off(turn.data["out"])
    return minds
