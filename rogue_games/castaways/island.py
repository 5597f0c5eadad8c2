"""Where a game stands, read from its Turns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from games.rules.game import Game
from games.rules.turns import Turn
from rogue_games.castaways.forms import without
from rogue_games.castaways.settings import Settings
from rogue_games.castaways.trust import Mind, minds_after


@dataclass(frozen=True)
class Due:
    """A line that a castaway owes, and the one that it answers."""

    key: str
    speaker: str
    listener: str
    said: Turn | None


class Island(Game[Settings]):
    def seats(self) -> Sequence[str]:
        return [castaway.name for castaway in self.settings.castaways]

    @property
    def player(self) -> str:
        return self.settings.castaways[0].name

    @cached_property
    def out(self) -> list[str]:
        return [tally.data["out"] for tally in self.all("tally") if tally.data["out"]]

    @cached_property
    def still_in(self) -> list[str]:
        return without(self.seats(), *self.out)

    @property
    def castaways(self) -> list[str]:
        """Those still in whose votes the engine casts."""
        return without(self.still_in, self.player)

    @property
    def roster(self) -> dict[str, Any]:
        return {"in": self.still_in, "out": self.out}

    @property
    def day(self) -> int:
        return len(self.out) + 1

    @cached_property
    def minds(self) -> dict[str, Mind]:
        return minds_after(self.turns)

    def today(self, *kinds: str, seat: str | None = None) -> list[Turn]:
        return [turn for turn in self._today if turn.kind in kinds and seat in (None, turn.seat)]

    @cached_property
    def _today(self) -> list[Turn]:
        day = self.day
        return [turn for turn in self.turns if turn.data.get("day") == day]

    @property
    def tied(self) -> list[str]:
        """Those whom a revote is between, while there is one."""
        return next((tally.data["tied"] for tally in self.today("tally")), [])

    @property
    def ballot(self) -> list[Turn]:
        return [vote for vote in self.today("vote") if vote.data["revote"] == bool(self.tied)]

    @property
    def awaits_player(self) -> bool:
        return self.player in self.still_in and not self.ballot

    def target_of(self, name: str) -> str:
        """Its real vote, were the ballot held now."""
        whim = self.chance("whim", self.day, bool(self.tied), name)
        return self.minds[name].target(self.tied or self.still_in, whim)

    @cached_property
    def due(self) -> list[Due]:
        due = []
        talks = self.today("talk")
        if len(talks) > len(self.today("reply")):
            key = f"reply:{self.day}:{len(talks)}"
            due.append(Due(key, talks[-1].data["to"], self.player, talks[-1]))
        for pair in self.today("day")[0].data["pairs"]:
            lines = [chat for chat in self.today("chat") if chat.seat in pair]
            if len(lines) < self.settings.pair_lines:
                speaker, listener = reversed(pair) if len(lines) % 2 else pair
                key = f"chat:{self.day}:{speaker}:{len(lines)}"
                # A line that failed is empty, and there is nothing in it to hear.
                said = lines[-1] if lines and lines[-1].text else None
                due.append(Due(key, speaker, listener, said))
        return due
