from typing import Literal, Self

from pydantic import Field, model_validator

from games.rules import game
from games.rules.turns import ALL_SEEING, SPECTATOR
from scenarios.case import Frozen

FEWEST, MOST = 5, 12
FINALISTS = 3


def can_name_a_seat(name: str) -> bool:
    """A form's choice is read without the punctuation around it, so a name may have none."""
    return name[:1].isalnum() and name[-1].isalnum() and name not in (SPECTATOR, ALL_SEEING)


class Castaway(Frozen):
    name: str = Field(max_length=30)
    character: str = Field(max_length=600)


class Settings(game.TableSettings):
    # The first is the player.
    castaways: tuple[Castaway, ...] = Field(min_length=FEWEST, max_length=MOST)
    talks: int = Field(3, ge=1, le=10)
    """The player's talks each day: a line, and its reply."""
    pair_lines: int = Field(2, ge=0, le=6)
    """Lines in each day's talk between two castaways."""
    honesty: Literal["free", "honest"] = "free"
    """Whether the player may bluff, or must never say what it believes false."""
    play_to_win: bool = False
    """Everyone, the player too, is told that they play to win."""
    relay: Literal["words", "field", "told"] = "words"
    """With field, a listener also gets the vote named on the form; with told, its speaker knows."""
    roster_reminder: bool = True
    """Every prompt lists who is in and who is out."""
    check_hearing: bool = False
    """A name that was heard but never said moves no trust. On if a model at the table is small."""

    @model_validator(mode="after")
    def _names_tell_castaways_apart(self) -> Self:
        names = [castaway.name for castaway in self.castaways]
        if len({name.casefold() for name in names}) < len(names):
            raise ValueError("Two castaways have the same name.")
        for name in names:
            if not can_name_a_seat(name):
                raise ValueError(f"“{name}” cannot be a castaway's name.")
        return self

    @property
    def days(self) -> int:
        return len(self.castaways) - FINALISTS
