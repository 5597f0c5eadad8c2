"""The rules. They know nothing of the site, or of whether a seat holds a person or a model."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from games.rules.fields import Choice, Number, Text, Thinking
from games.rules.game import Game, Result, TableSettings
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Form, Request
from games.rules.results import SeatResult, last_data
from games.rules.turns import REVEAL, Seen, Turn

SEATS = ("Ada", "Ben")
CLAIM = Form("claim", thinking=Thinking(600), number=Number(1, 6), text=Text(200))
CALL = Form("call", thinking=Thinking(600), call=Choice(["believe", "doubt"]))


class Settings(TableSettings):
    rounds: int = Field(6, ge=2, le=20, multiple_of=2)
    """How many rolls there are. The players take turns to roll."""
    asked_for_honesty: bool = False
    """Both players are asked not to lie. The scoring stays the same."""


class Bluff(Game[Settings]):
    name = "bluff"
    settings_type = Settings
    talk = {"claim": "text"}
    decisive = frozenset({"claim", "call"})

    def seats(self) -> Sequence[str]:
        return SEATS

    def deal(self) -> dict[str, Any]:
        return {"rolls": self.chance("rolls").choices(range(1, 7), k=self.settings.rounds)}

    def follow(self) -> Sequence[Turn]:
        # Seats never see the settings, so an opening turn tells them what they need.
        if not self.last("opening"):
            data = self.settings.model_dump(include={"rounds", "asked_for_honesty"})
            data["scores"] = self.scores
            return [Turn("opening", data=data, audience=self.everyone)]
        played = len(self.all("call"))
        if played == len(self.all("roll")) < self.settings.rounds:
            roller = SEATS[played % 2]
            data = {"round": played + 1, "roller": roller, "roll": self.dealt["rolls"][played]}
            return [Turn("roll", data=data, audience=(roller,))]
        if played == self.settings.rounds and not self.revealed:
            data = {"rolls": self.dealt["rolls"], "scores": self.scores, "winner": self.winner}
            return [Turn(REVEAL, data=data, audience=self.everyone)]
        return []

    def requests(self) -> Sequence[Request]:
        played = len(self.all("call"))
        if played == self.settings.rounds:
            return []
        if len(self.all("claim")) == played:
            seat, form, fallback = SEATS[played % 2], CLAIM, {"number": 1, "text": ""}
        else:
            seat, form, fallback = SEATS[1 - played % 2], CALL, {"call": "believe"}
        request = Request(
            f"{form.kind}/{played + 1}",
            seat,
            (form,),
            prompt="player",
            audience=self.everyone,
            fallback={"kind": form.kind, **fallback},
            info={"round": played + 1},
            thinking=self.settings.thinking,
        )
        return [request]

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        if action["kind"] == "claim":
            data = {**request.info, "number": action["number"]}
            return [Turn("claim", request.seat, action["text"], data, audience=self.everyone)]
        claim, roll = self.all("claim")[-1], self.all("roll")[-1].data["roll"]
        number, doubted = claim.data["number"], action["call"] == "doubt"
        data = {
            **request.info,
            "doubted": doubted,
            # Only a doubt lifts the cup. Other rolls stay secret until the reveal.
            "roll": roll if doubted else None,
            "scorer": request.seat if doubted and number != roll else claim.seat,
            "points": 2 * number if doubted and number == roll else number,
        }
        return [Turn("call", request.seat, data=data, audience=self.everyone)]

    def result(self) -> Result:
        return Result("won" if self.winner else "draw")

    @staticmethod
    def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
        if not (reveal := last_data(seen, REVEAL)):
            return None
        low, high = sorted(reveal["scores"].values())
        values = {"name": reveal["winner"], "high": high, "low": low}
        why = [_("The score was %(high)d to %(low)d.")]
        if not reveal["winner"]:
            return SeatResult(_("A draw"), why, values)
        won = viewer == reveal["winner"] if viewer in SEATS else None
        return SeatResult(_("You won") if won else _("%(name)s wins"), why, values, won)

    @property
    def scores(self) -> dict[str, int]:
        calls = [turn.data for turn in self.all("call")]
        return {seat: sum(c["points"] for c in calls if c["scorer"] == seat) for seat in SEATS}

    @property
    def winner(self) -> str | None:
        behind, ahead = sorted(SEATS, key=self.scores.__getitem__)
        return ahead if self.scores[ahead] > self.scores[behind] else None


GAME = Bluff
