"""One question of a plan's questionnaire."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictInt, field_validator, model_validator

LONGEST_ANSWER = 1000

_Words = Annotated[str, Field(min_length=1, max_length=200)]


class Question(BaseModel):
    """It is answered with one of its `options`, a point of its `scale`, or else in words."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=60)
    text: str = Field(min_length=1, max_length=1000)
    options: tuple[_Words, ...] = Field((), max_length=20)
    scale: tuple[StrictInt, StrictInt] | None = None
    # What the scale's lowest and highest points mean.
    ends: tuple[_Words, _Words] | None = None
    optional: bool = False
    # The right answer, which makes it an attention check.
    expect: str | int | None = None

    @field_validator("options")
    @classmethod
    def _can_be_told_apart(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        if any(len(option.splitlines()) != 1 or not option.strip() for option in options):
            raise ValueError("each must be one line of text")
        if len(options) == 1 or len(set(options)) < len(options):
            raise ValueError("give two or more, all different")
        return options

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        if self.options and self.scale:
            raise ValueError("a question has “options” or a “scale”, not both")
        if self.scale and self.scale[0] >= self.scale[1]:
            raise ValueError("a scale goes from low to high, as in scale = [1, 7]")
        if self.ends and not self.scale:
            raise ValueError("“ends” name those of a scale. Add one, as in scale = [1, 7]")
        if self.is_check and self.optional:
            raise ValueError("an attention check cannot be optional")
        if self.is_check and self.options and str(self.expect) not in self.options:
            raise ValueError(f"it expects “{self.expect}”, which is not among its options")
        if self.is_check and self.scale:
            low, high = self.scale
            if not (isinstance(self.expect, int) and low <= self.expect <= high):
                raise ValueError(f"it must expect a whole number from {low} to {high}")
        return self

    @property
    def is_check(self) -> bool:
        return self.expect is not None

    def passes(self, answer: str) -> bool | None:
        """None unless it is an attention check. Typed words may differ in case and spacing."""
        if not self.is_check:
            return None
        if self.options:
            return answer == str(self.expect)
        return answer.casefold().split() == str(self.expect).casefold().split()
