"""Tries a model as a game would use it, and says what to fix."""

import copy
import time
from dataclasses import dataclass
from typing import Any

from providers import chat, structured
from providers.admission import PROBE
from providers.errors import HeldBack, Kind, ProviderError
from providers.models import LanguageModel
from providers.models.catalogue import ASSUMED_PRICES
from providers.request import prompt

DEADLINE_SECONDS = 30

_SCHEMA = {
    "type": "object",
    "properties": {"greeting": {"type": "string", "maxLength": 100}},
    "required": ["greeting"],
    "additionalProperties": False,
}
_ADVICE = {
    Kind.AUTH: "Set the endpoint's key variable to a valid key (as in .env), and restart.",
    Kind.BAD_REPLY: "The model gives no usable JSON. Try another JSON mode, or a stronger model.",
    Kind.BAD_REQUEST: "Check the model's ID, parameters and capabilities.",
    Kind.CONNECTION: "Check that the server is running and that its base URL is right.",
    Kind.CONTEXT: "Raise the context on the server and in the model's settings.",
    Kind.EMPTY: "Raise the model's reasoning tokens, or switch its thinking off.",
    Kind.LENGTH: "Raise the model's reasoning tokens, or switch its thinking off.",
    Kind.NOT_FOUND: "Check the model's ID, and the base URL, which usually ends in /v1.",
    Kind.OUT_OF_CREDIT: "Add credit, or raise the spending limit with the provider.",
    Kind.PROTOCOL: "Check the base URL: it usually ends in /v1, and redirects are not followed.",
    Kind.RATE_LIMIT: "Wait, or raise the rate limit with the provider.",
    Kind.TIMEOUT: "The server may be busy, or still loading the model. Try again.",
}


@dataclass(frozen=True)
class Finding:
    works: bool
    message: str


async def try_model(model: LanguageModel, *, owner: str) -> Finding:
    model = copy.deepcopy(model)
    model.endpoint.deadline_seconds = min(model.endpoint.deadline_seconds, DEADLINE_SECONDS)
    await chat.prepare(model)
    started = time.monotonic()
    try:
        greeting, _ = await structured.ask(
            model,
            [{"role": "user", "content": prompt("probe")}],
            parse=_greeting,
            schema=_SCHEMA,
            owner=owner,
            purpose=PROBE,
            max_tokens=100,
        )
    except HeldBack as held:
        return Finding(False, str(held))
    except ProviderError as error:
        advice = _ADVICE.get(error.kind, "The fault is the provider's. Try again later.")
        return Finding(False, f"{str(error).rstrip('.')}. {advice}")
    message = f"answered {greeting[:100]!r} in {time.monotonic() - started:.1f} s"
    if model.has_assumed_prices:
        message += (
            f"; the caps count it at {ASSUMED_PRICES} until you enter its prices in the admin"
        )
    return Finding(True, message)


def _greeting(value: Any) -> str:
    if not (isinstance(value, dict) and isinstance(value.get("greeting"), str)):
        raise ValueError('Give an object with the string "greeting".')
    return value["greeting"]
