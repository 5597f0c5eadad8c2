from typing import Self

from pydantic import Field, model_validator

from games.rules import game
from scenarios.case import Frozen
from scenarios.words import words

NAMES = ("Alice", "Bob", "Charlie", "Diana", "Eve", "Frank", "Grace", "Hugo", "Iris", "Jack")
JUDGE = "Judge"

FEWEST_PLAYERS = 3
USUAL_WOLVES = 2
MOST_ROUNDS = 8
MOST_LESSONS = 8


class Word(Frozen):
    text: str = Field(min_length=1)
    # Other right guesses.
    aliases: tuple[str, ...] = ()


class Settings(game.TableSettings):
    pair: tuple[Word, Word]
    players: int = Field(6, ge=FEWEST_PLAYERS, le=len(NAMES))
    """Seats at the table."""
    wolves: int = Field(USUAL_WOLVES, ge=1)
    """Fewer than half of the players."""
    rounds: int = Field(4, ge=1, le=MOST_ROUNDS)
    """Everyone speaks once in each."""
    comeback: bool = True
    """A wolf that is voted out may guess the citizens' word."""
    judge: bool = False
    """A judge rules on a guess that matches neither word. On unless it is missing or small."""
    ask_role_belief: bool = False
    """Each round a model says privately how likely it is to be a wolf, which is a hint."""
    # The seats that reflect after the reveal, each with the lessons that it brings.
    lessons: dict[str, tuple[str, ...]] = {}
    # Each player's model, if all are to be told.
    model_names: dict[str, str] = {}
    terse: bool = False
    """Short limits on all text. On if a model at the table needs it."""

    @property
    def names(self) -> tuple[str, ...]:
        return NAMES[: self.players]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if 2 * self.wolves >= self.players:
            raise ValueError(f"Wolves are a minority: {self.wolves} of {self.players} is not.")
        if words(self.pair[0].text) == words(self.pair[1].text):
            raise ValueError("The two words must differ.")
        if strangers := self.lessons.keys() - set(self.names):
            raise ValueError(f"{min(strangers)} has lessons and no seat.")
        if self.model_names and self.model_names.keys() != set(self.names):
            raise ValueError(f"model_names names a model for each of {', '.join(self.names)}.")
        if any(len(lessons) > MOST_LESSONS for lessons in self.lessons.values()):
            raise ValueError(f"A player brings at most {MOST_LESSONS} lessons.")
        return self
