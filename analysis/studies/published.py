"""Reads the published figures in each game's published/, which a plan may name for comparison."""

import tomllib
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from games.rules.registry import toml_files


class Quoted(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    label: str
    # In the source's own precision, so it is text.
    value: str
    # Our nearest measure, if there is one, and the labels that narrow it.
    measure: str = ""
    where: dict[str, str] = {}
    # Or an extra whose rows are rates.
    extra: str = ""
    # Whether it is over all conditions; otherwise each has a figure of its own.
    together: bool = False
    # The settings that a condition must have to be set beside it.
    when: dict[str, Any] = {}
    # A label to give our figure for each value of, such as "subject".
    each: str = ""


class Source(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    game: str
    credit: str
    # How it differs from what is played here.
    caution: str
    figures: list[Quoted]


@cache
def sources() -> dict[str, Source]:
    return {
        key: Source.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
        for key, path in toml_files("published").items()
    }
