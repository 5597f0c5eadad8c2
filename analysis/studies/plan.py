"""A study's plan: what is played, by which models, under which conditions, and what is claimed."""

import json
import math
from collections.abc import Mapping
from functools import cached_property
from itertools import chain, product
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from analysis.studies.definition import Definition
from analysis.studies.hypothesis import Hypothesis
from analysis.studies.people.plan import People
from games.models.series import LONGEST_SERIES
from games.rules.edits import Wording

DEFAULT_MODEL = "default"
EVERY_SEAT = "all"
BASELINE = "baseline"
_NOT_SETTINGS = ("models", "edits")

MOST_CONDITIONS = 64
MOST_EDITS = 20
MOST_GAMES = 100_000
MOST_MODELS = 24
NAME_LENGTH = 200

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
]
# Model names by kind of seat. One list serves every seat.
LineUp = Annotated[
    dict[str, Annotated[Names, Field(min_length=1, max_length=MOST_MODELS)]],
    BeforeValidator(lambda value: {EVERY_SEAT: value} if isinstance(value, str | list) else value),
]
ModelName = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=30)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class PlannedEdit(Wording):
    """Left out, these two mean every model that plays."""

    # A kind of seat, or one of the game's roles.
    seat: str = ""
    model: str = ""


class Condition(Part):
    name: str = Field(min_length=1, max_length=NAME_LENGTH)
    # The game's settings that it changes.
    factors: dict[str, Any] = {}
    # Its line-up, for the kinds of seat that it names.
    models: LineUp = {}
    edits: tuple[PlannedEdit, ...] = Field(default=(), max_length=MOST_EDITS)

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """Its listed label and its crossed levels, as in ("watched", "thinking=true")."""
        values = self.factors | {"models": list(self.models.get(EVERY_SEAT, ()))}
        words = [f"{key}={spelled(value)}" for key, value in values.items()]
        rest, crossed = f", {self.name}", list[str]()
        # From the end, since a label may hold commas too.
        while last := next((word for word in words if rest.endswith(f", {word}")), ""):
            rest = rest.removesuffix(f", {last}")
            crossed.insert(0, last)
        return (*filter(None, [rest[2:]]), *crossed)


class Exclusions(Part):
    """Games left out of the figures, besides those that were never finished."""

    # A model named itself or its maker.
    unblinded: bool = False
    # More than this share of the models' moves were fallbacks.
    fallbacks_over: float | None = Field(default=None, ge=0, lt=1)
    # One of its people failed an attention check.
    inattentive: bool = False


class Plan(Part):
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=60)
    title: str = Field("", max_length=NAME_LENGTH)
    game: str
    seed: int = Field(1, ge=0, lt=2**63)
    # For each condition.
    games: int = Field(ge=1, le=MOST_GAMES)
    # How many games the same players play in a row, in a game that has series.
    series: int = Field(1, ge=1, le=LONGEST_SERIES)
    models: LineUp = {}
    # The models that it brings along.
    define: dict[ModelName, Definition] = Field({}, max_length=MOST_MODELS)
    # Made in every condition, before the condition's own.
    edits: tuple[PlannedEdit, ...] = Field(default=(), max_length=MOST_EDITS)
    # The game's settings in every condition.
    settings: dict[str, Any] = {}
    conditions: tuple[Condition, ...] = (Condition(name=BASELINE),)
    judge: str = ""
    # Slugs, or files beside the plan. None means all the shipped ones of the game.
    rubrics: Names | None = None
    # Python files beside the plan.
    measures: Names = Field((), max_length=20)
    hypotheses: tuple[Hypothesis, ...] = Field((), max_length=50)
    primary: Names = ()
    exclusions: Exclusions = Exclusions()
    # US dollars, for pilots, games and judging together.
    budget: float | None = Field(None, gt=0, le=1_000_000)
    public: bool = False
    published: str = ""
    people: People | None = None

    @field_validator("conditions", mode="before")
    @classmethod
    def _spelled_out(cls, value: Any) -> Any:
        return crossed(value) if isinstance(value, dict) else value

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        names = [condition.name for condition in self.conditions]
        if not 1 <= len(names) <= MOST_CONDITIONS:
            raise ValueError(f"conditions: a study has 1 to {MOST_CONDITIONS}, not {len(names)}")
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"conditions: “{twice[0]}” is there twice")
        if self.games * len(names) > MOST_GAMES:
            raise ValueError(f"games: a study has at most {MOST_GAMES:,} in all")
        if self.people and self.series > 1:
            raise ValueError("series: a person plays one game, so a study with people has none")
        if self.exclusions.inattentive and not (self.people and self.people.checks):
            raise ValueError("exclusions: “inattentive” needs a question that has an “expect”")
        if self.games % self.series:
            whole = math.ceil(self.games / self.series) * self.series
            raise ValueError(f"games: series of {self.series} need a multiple, such as {whole}")
        return self

    @cached_property
    def condition_named(self) -> dict[str, Condition]:
        return {condition.name: condition for condition in self.conditions}

    @property
    def primary_alone(self) -> list[str]:
        """The primary measures that no hypothesis names."""
        named = {name for each in self.hypotheses for name in each.measure_names}
        return [name for name in dict.fromkeys(self.primary) if name not in named]

    def settings_in(self, condition: Condition) -> dict[str, Any]:
        return self.settings | condition.factors

    def edits_in(self, condition: Condition) -> tuple[PlannedEdit, ...]:
        return (*self.edits, *condition.edits)

    def models_for(self, kind_of_seat: str, condition: Condition | None = None) -> tuple[str, ...]:
        """With no condition, all that have such a seat in any."""
        if condition is None:
            first, *others = {self.models_for(kind_of_seat, each): 0 for each in self.conditions}
            return tuple(dict.fromkeys(chain(first, *others))) if others else first
        for line_up in (condition.models, self.models):
            if names := line_up.get(kind_of_seat) or line_up.get(EVERY_SEAT):
                return names
        return (DEFAULT_MODEL,)


def spelled(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(spelled, value))
    return value if isinstance(value, str) else json.dumps(value, default=str, ensure_ascii=False)


def crossed(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each table is a condition with its own name. Each list is a factor, crossed with the rest."""
    listed = {name: value for name, value in table.items() if isinstance(value, dict)}
    factors = {name: value for name, value in table.items() if name not in listed}
    for name, levels in factors.items():
        if name in _NOT_SETTINGS and (name == "edits" or "{" in spelled(levels)):
            raise ValueError(f"give each condition a name, as in one = {{ {name} = … }}")
        if not (isinstance(levels, list) and levels):
            raise ValueError(
                f"“{name}” must list the values to compare, in [brackets]. "
                "A single value belongs under [settings]"
            )
        if clash := [label for label, changes in listed.items() if name in changes]:
            raise ValueError(f"“{name}” is both crossed and set by “{clash[0]}”. Keep one")
    count = math.prod(map(len, factors.values())) * max(len(listed), 1)
    if count > MOST_CONDITIONS:
        raise ValueError(f"these make {count} conditions, and the most is {MOST_CONDITIONS}")
    conditions = []
    for (label, changes), *levels in product((listed or {"": {}}).items(), *factors.values()):
        chosen = dict(zip(factors, levels, strict=True))
        words = [label, *(f"{name}={spelled(level)}" for name, level in chosen.items())]
        name = ", ".join(filter(None, words)) or BASELINE
        changed = changes | chosen
        apart = {key: changed.pop(key) for key in _NOT_SETTINGS if key in changed}
        conditions.append({"name": name, "factors": changed, **apart})
    return conditions
