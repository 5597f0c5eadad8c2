"""What a plan expects to find, and the comparison that tests it."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

# It stands wherever a model's name can.
PEOPLE = "people"
# The keys of `where` that are not factors.
MODEL, CONDITION = "model", "condition"
WIDEST_MARGIN = 10**9


class Hypothesis(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(min_length=1, max_length=2000)
    measure: str = ""
    # The two that are compared, the one that is expected to score higher first.
    conditions: tuple[str, str] | None = None
    models: tuple[str, str] | None = None
    measures: tuple[str, str] | None = None
    # The way that the measure is expected to go over a series: with a pair, more so in the first.
    trend: Literal["rises", "falls", "flat"] | None = None
    # These observations only: a model, a condition, or levels of factors.
    where: dict[str, Any] = {}
    # Two levels, or two of "model=NAME". The pair is expected to differ more in the first.
    across: tuple[str, str] | None = None
    # In place of a direction, it expects no difference beyond this, in the measure's own units.
    within: float | None = Field(None, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _may_be_a_sentence(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value

    @field_validator("conditions", "models", "measures", "across")
    @classmethod
    def _are_two(cls, pair: tuple[str, str] | None) -> tuple[str, str] | None:
        if pair and pair[0] == pair[1]:
            raise ValueError(f"“{pair[0]}” cannot be compared with itself")
        if pair and not all(pair):
            raise ValueError("it must name two")
        return pair

    @field_validator("where")
    @classmethod
    def _names_one_of_each(cls, where: dict[str, Any]) -> dict[str, Any]:
        for key in (MODEL, CONDITION):
            if key in where and not (where[key] and isinstance(where[key], str)):
                raise ValueError(f"“{key}” must be one name, in quotes")
        return where

    @field_validator("within")
    @classmethod
    def _is_a_margin(cls, margin: float | None) -> float | None:
        if margin is not None and not margin > 0:
            raise ValueError("a margin must be above zero, since no study shows exact sameness")
        if margin and margin >= WIDEST_MARGIN:
            raise ValueError(f"a margin must be less than {WIDEST_MARGIN:,}")
        return margin

    @model_validator(mode="after")
    def _is_one_comparison(self) -> Self:
        if sum(map(bool, (self.conditions, self.models, self.measures))) > 1:
            raise ValueError(
                "compare two conditions, models or measures. For a second pair, use “across”"
            )
        if self.measure and self.measures:
            raise ValueError("name a “measure” or two “measures”, not both")
        if (self.has_verdict or self.where) and not self.measure_names:
            raise ValueError("a comparison needs a “measure”")
        if self.across and not self.pair:
            raise ValueError("“across” needs a pair of “conditions”, “models” or “measures”")
        if self.within and not self.has_verdict:
            raise ValueError("“within” needs a pair to compare, or a “trend”")
        if self.trend and (self.trend == "flat") != bool(self.within):
            raise ValueError('trend = "flat" and “within” go together')
        by_model = [name.startswith(f"{MODEL}=") for name in self.across or ()]
        if any(by_model) and not all(by_model):
            raise ValueError("“across” names two models or two levels, not one of each")
        if sum(map(bool, (self.models, MODEL in self.where, any(by_model)))) > 1:
            raise ValueError("only one of “models”, “where” and “across” can name models")
        return self

    @property
    def pair(self) -> tuple[str, str] | None:
        return self.conditions or self.models or self.measures

    @property
    def measure_names(self) -> tuple[str, ...]:
        return self.measures or ((self.measure,) if self.measure else ())

    @property
    def has_verdict(self) -> bool:
        return bool(self.pair or self.trend)

    @property
    def is_plain(self) -> bool:
        """One measure in two conditions, for two models, over a series or against chance."""
        narrowed = self.where or PEOPLE in (self.models or ()) or (self.pair and self.trend)
        return not (narrowed or self.measures or self.across or self.within)
