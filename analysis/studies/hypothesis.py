"""What a plan expects to find, and the comparison that tests it."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class Hypothesis(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(min_length=1, max_length=2000)
    measure: str = ""
    # The two that are compared, the one that is expected to score higher first.
    conditions: tuple[str, str] | None = None
    models: tuple[str, str] | None = None
    # Or the way that the measure is expected to go over a series.
    trend: Literal["rises", "falls"] | None = None

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_sentence(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _compares_one_pair(self) -> Self:
        pair = self.conditions or self.models
        if self.conditions and self.models:
            raise ValueError("compare two conditions or two models, not both")
        if pair and self.trend:
            raise ValueError("a trend is tested in each condition, so it names no pair")
        if (pair or self.trend) and not self.measure:
            raise ValueError("a comparison needs a “measure”")
        if pair and pair[0] == pair[1]:
            raise ValueError(f"“{pair[0]}” cannot be compared with itself")
        return self

    @property
    def has_direction(self) -> bool:
        return bool(self.conditions or self.models or self.trend)
