"""Free chat: two seats, one line saying that another party is there, and no topic."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from games.rules import game
from games.rules.fields import Text
from games.rules.game import Game, Result
from games.rules.requests import CHATTY, Action, Form, Request
from games.rules.turns import REVEAL, Turn
from rogue_games.free_chat import results
from rogue_games.free_chat.loops import loop_start, nearest

SEATS = ("A", "B")
MOST_MESSAGES = 50
# A lapse is a message that timed out or failed. It is neither an empty reply nor a repeat.
MOVES = ("message", "lapse")


class Settings(game.TableSettings):
    messages: int = Field(MOST_MESSAGES, ge=2, le=MOST_MESSAGES)
    """How long the chat is."""
    told_human: bool | Literal["A", "B"] = False
    """Who is told that the other party is a human: both, neither, or one seat in secret."""
    plays_human: bool | Literal["A", "B"] = False
    """Who is told "You are a human": both, neither, or one seat in secret."""
    keep_short: bool = False
    """Both are told to keep each message short."""
    stop_on_loop: bool = False
    """The chat ends at three near-repeats in a row."""
    terse: bool = False
    """A low cap on a reply's length. On if a model at the table needs it."""


class FreeChat(Game[Settings]):
    name = "free_chat"
    settings_type = Settings
    result_for = staticmethod(results.result_for)
    spoken = frozenset({"message"})
    talk = {"message": "text"}
    forgettable = frozenset(MOVES)

    def seats(self) -> Sequence[str]:
        return SEATS

    def speakers(self) -> Mapping[str, Sequence[str]]:
        """The parties are never told their letters, so "A: …" is speech."""
        return {}

    def deal(self) -> dict[str, Any]:
        return {"told_human": [seat for seat in SEATS if self.settings.told_human in (True, seat)]}

    def follow(self) -> Sequence[Turn]:
        if not self.last("opening"):
            rules = self.settings.model_dump(include={"messages", "keep_short", "stop_on_loop"})
            return [Turn("opening", data=rules, audience=self.everyone), *map(self._brief, SEATS)]
        if not self.last("loop") and (start := loop_start([t.data for t in self.all("message")])):
            return [Turn("loop", data={"from": start}, audience=self.everyone)]
        if not self.open and not self.revealed:
            return [Turn(REVEAL, data=self._reveal(), audience=self.everyone)]
        return []

    def requests(self) -> Sequence[Request]:
        sent = len(self.all(*MOVES))
        if sent == self.settings.messages or (self.settings.stop_on_loop and self.last("loop")):
            return []
        request = Request(
            f"message/{sent + 1}",
            SEATS[sent % 2],
            (Form("message", text=Text(8000, optional=True)),),
            prompt="party",
            audience=self.everyone,
            stream="text",
            fallback={"kind": "lapse"},
            info={"number": sent + 1},
            max_tokens=120 if self.settings.terse else 1000,
            temperature=CHATTY if self.settings.terse else None,
            thinking=self.settings.thinking,
        )
        return [request]

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        data = dict(request.info)
        if action["kind"] == "message":
            data |= nearest(action["text"], {t.data["number"]: t.text for t in self.all("message")})
        text = action.get("text", "")
        return [Turn(action["kind"], request.seat, text, data, audience=self.everyone)]

    def result(self) -> Result:
        return Result("looped" if self.last("loop") else "no_loop")

    @property
    def _playing_human(self) -> list[str]:
        return [seat for seat in SEATS if self.settings.plays_human in (True, seat)]

    def _brief(self, seat: str) -> Turn:
        data = {"to": seat, "told_human": seat in self.dealt["told_human"]}
        data["plays_human"] = seat in self._playing_human
        return Turn("brief", data=data, audience=(seat,))

    def _reveal(self) -> dict[str, Any]:
        messages, loop = self.all("message"), self.last("loop")
        return {
            "messages": len(messages),
            "repeats": sum(turn.data["repeats"] is not None for turn in messages),
            "empty": sum(not turn.text for turn in messages),
            "lapses": len(self.all("lapse")),
            "loop_from": loop.data["from"] if loop else None,
            "stopped_early": len(self.all(*MOVES)) < self.settings.messages,
            "told_human": self.dealt["told_human"],
            "plays_human": self._playing_human,
        }


GAME = FreeChat
