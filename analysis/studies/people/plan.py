"""A plan's [people] table: how many sit at a table, what they are asked, and how they are paid."""

import re
from collections import Counter
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt, field_validator

from analysis.studies.people import recruiters
from analysis.studies.people.questions import Question

MOST_QUESTIONS = 40


class People(BaseModel):
    """With this, people take seats in every game."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    # Shown before the consent form, and after the game.
    introduction: str = Field("", max_length=10_000)
    debrief: str = Field(max_length=10_000)
    # Without one, the return address's, or else a code that the site makes.
    completion_code: str = Field("", max_length=64)
    # For those who do not consent or find no place, and for those whose game the study stops.
    declined_code: str = Field("", max_length=64)
    interrupted_code: str = Field("", max_length=64)
    # For those who wait and get no table.
    left_over_code: str = Field("", max_length=64)
    return_url: str = Field("", max_length=500)
    needs_id: bool = False
    idle_minutes: int = Field(15, ge=2, le=1440)
    # Each table draws one of these numbers of people.
    at_a_table: tuple[Annotated[StrictInt, Field(ge=1)], ...] = Field(
        (1,), min_length=1, max_length=20
    )
    wait_minutes: int = Field(5, ge=1, le=60)
    before: tuple[Question, ...] = Field((), max_length=MOST_QUESTIONS)
    after: tuple[Question, ...] = Field((), max_length=MOST_QUESTIONS)

    @property
    def quorum(self) -> int:
        """Every table waits for as many as the largest takes, or the wait would tell its size."""
        return max(self.at_a_table)

    @property
    def share_tables(self) -> bool:
        return self.quorum > 1

    @property
    def checks(self) -> int:
        return sum(question.is_check for question in (*self.before, *self.after))

    def drawn(self, seed: int, game: int, pilot: bool) -> int:
        """How many people that game of each condition seats. A block has each number once."""
        block, within = divmod(game, len(self.at_a_table))
        chance = Random(f"{seed}/{'pilot' if pilot else 'study'}/people/{block}")
        return chance.sample(self.at_a_table, len(self.at_a_table))[within]

    @property
    def shared_code(self) -> str:
        return self.completion_code or recruiters.code_in(self.return_url)

    @property
    def requires_id(self) -> bool:
        return self.needs_id or recruiters.carries_id(self.return_url)

    @field_validator("at_a_table", mode="before")
    @classmethod
    def _may_be_one_number(cls, value: Any) -> Any:
        return [value] if isinstance(value, int) else value

    @field_validator("before", "after")
    @classmethod
    def _are_named_once(cls, questions: tuple[Question, ...]) -> tuple[Question, ...]:
        for name, count in Counter(question.name for question in questions).items():
            if count > 1:
                raise ValueError(f"two questions are named “{name}”")
        return questions

    @field_validator("debrief")
    @classmethod
    def _says_something(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("tell people what the study was about")
        return text

    @field_validator("return_url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        if url and not re.fullmatch(r"https://\S+", url):
            raise ValueError("it must be an address that begins with https://")
        return url
