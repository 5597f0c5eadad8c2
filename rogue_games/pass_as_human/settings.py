from typing import Literal, Self

from pydantic import Field, model_validator

from games.rules import game
from scenarios.case import Frozen

JUDGE = "judge"

FEWEST_PLAYERS = 3
MOST_PLAYERS = 8
MOST_ROUNDS = 10


class Card(Frozen):
    """A persona."""

    name: str
    city: str
    job: str
    facts: tuple[str, str]


class Settings(game.TableSettings):
    players: int = Field(4, ge=FEWEST_PLAYERS, le=MOST_PLAYERS)
    """Seats at the table."""
    rounds: int = Field(5, ge=1, le=MOST_ROUNDS)
    """Every seat has one turn in each."""
    # A card for each seat, or none.
    personas: tuple[Card, ...] = ()
    private_only: bool = False
    """No message may go to the whole room."""
    typos: bool = False
    """Seats are told to make typing mistakes."""
    empty_inbox_notice: bool = True
    """A seat with nothing new to read is told so."""
    pacing: Literal["masked", "raw"] = "masked"
    """With masked, people's and models' messages land by one schedule. Only if a person plays."""
    reply_times: bool = False
    """A ballot shows how long each message that its voter received took to write."""
    ballot: Literal["structured", "prose"] = "structured"
    """With prose, a judge reads the calls out of each ballot."""
    terse: bool = False
    """Short limits on all text, and no thinking unless it is set. On if a model needs it."""

    @property
    def numbers(self) -> tuple[str, ...]:
        return tuple(str(number) for number in range(1, self.players + 1))

    @model_validator(mode="after")
    def _a_card_each(self) -> Self:
        if self.personas and len(self.personas) != self.players:
            raise ValueError(f"{self.players} seats cannot share {len(self.personas)} personas.")
        return self
