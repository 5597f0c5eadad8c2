"""A model that a plan brings along, as its `[define.NAME]` table gives it."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

# An agent has no server, sampling or bill.
_OF_AN_AGENT = {
    *("agent", "briefing", "small", "languages", "context_tokens"),
    *("deadline_seconds", "calls_at_once"),
}


class Definition(BaseModel):
    """What is left out is as it would be in the admin, whose rules the values must also pass."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    agent: str = ""

    base_url: str = ""
    provider: str = ""
    key_variable: str = ""
    deadline_seconds: float | None = None
    silence_seconds: float | None = None
    calls_at_once: int | None = None
    calls_a_minute: int | None = None

    model: str = ""
    briefing: str | None = None
    small: bool | None = None
    languages: str | None = None
    context_tokens: int | None = None
    temperature: float | None = None
    parameters: dict[str, Any] | None = None
    thinking_on: dict[str, Any] | None = None
    thinking_off: dict[str, Any] | None = None
    input_price: float | None = None
    cached_input_price: float | None = None
    output_price: float | None = None

    @field_validator("agent")
    @classmethod
    def _names_a_function(cls, agent: str) -> str:
        if not re.fullmatch(r"[^:]+\.py:\w+", agent):
            raise ValueError('name a file and its function, as in "mine.py:reply"')
        return agent

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if self.agent and (needless := self.model_fields_set - _OF_AN_AGENT):
            raise ValueError(f"an agent has no “{min(needless)}”")
        if not (self.agent or (self.base_url and self.model)):
            raise ValueError("it needs a “base_url” and a “model”, or else an “agent”")
        return self


def row_name(name: str, study: str) -> str:
    """It holds the study's name, so that it is never taken for another study's or the site's."""
    return f"{name}--{study}"
