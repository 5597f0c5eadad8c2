"""Tries a model as the games and judges would use it, and says what to fix."""

import asyncio
import copy
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule

from providers import chat, structured
from providers.admission import PROBE
from providers.errors import HeldBack, Kind, ProviderError
from providers.models import LanguageModel
from providers.models.catalogue import ASSUMED_PRICES
from providers.request import prompt

DEADLINE_SECONDS = 30
TRIALS_AT_ONCE = 4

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
    Kind.REFUSAL: "Games would take a fallback move here. Choose another model.",
    Kind.TIMEOUT: "The server may be busy, or still loading the model. Try again.",
}
_THINKING_ON = {
    True: "its thinking comes from the provider's channel",
    False: "it showed no thinking when asked to, so its games may have none on record",
}


@dataclass(frozen=True)
class Finding:
    works: bool
    message: str


@dataclass(frozen=True)
class Trial:
    """A call that a game or a judge really makes. Each app's `trials.trials_for` lists its own."""

    name: str
    # Takes the model, and the `owner` and `purpose` of the call.
    ask: Callable[..., Awaitable[tuple[Any, chat.Reply]]]
    # How it sets the provider's thinking switch.
    thinking: bool | None = None


async def try_model(model: LanguageModel, *, owner: str, seconds: float | None = None) -> Finding:
    """A greeting comes first, so that a wrong key or address costs one call."""
    model = copy.deepcopy(model)
    await chat.prepare(model)
    started = time.monotonic()
    try:
        async with asyncio.timeout(seconds):
            greeting = await _greet(model, owner)
            message = f"answered {greeting[:100]!r} in {time.monotonic() - started:.1f} s"
            finding = await _try_real_calls(model, owner)
    except ProviderError as error:
        return Finding(False, _advised(error))
    except TimeoutError:
        return Finding(False, f"Its calls took over {seconds:g} s. `rogue doctor` waits longer.")
    message += f"; {finding.message.rstrip('.')}"
    if model.has_assumed_prices:
        message += (
            f"; the caps count it at {ASSUMED_PRICES} until you enter its prices in the admin"
        )
    return Finding(finding.works, message)


async def _greet(model: LanguageModel, owner: str) -> str:
    patience = model.endpoint.deadline_seconds
    model.endpoint.deadline_seconds = min(patience, DEADLINE_SECONDS)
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
    finally:
        model.endpoint.deadline_seconds = patience
    return greeting


async def _try_real_calls(model: LanguageModel, owner: str) -> Finding:
    room = asyncio.Semaphore(TRIALS_AT_ONCE)
    failed: dict[str, list[str]] = defaultdict(list)
    thought: dict[bool | None, list[bool]] = defaultdict(list)

    async def make(trial: Trial) -> None:
        async with room:
            try:
                _, reply = await trial.ask(model, owner=owner, purpose=PROBE)
            except ProviderError as error:
                failed[_advised(error)].append(trial.name)
            else:
                thought[trial.thinking].append(bool(reply.reasoning.strip()))

    trials = _trials_for(model)
    await asyncio.gather(*map(make, trials))
    if failed:
        faults = (f"{', '.join(sorted(names))}: {advice}" for advice, names in failed.items())
        return Finding(False, f"but it failed at {' And at '.join(faults)}")
    notes = [f"made {trials[0].name if len(trials) == 1 else f'{len(trials)} kinds of call'}"]
    if thought[True]:
        notes.append(_THINKING_ON[any(thought[True])])
    if any(thought[False]):
        notes.append("it thought with thinking off, so a study of that would pause")
    return Finding(True, "; ".join(notes))


def _trials_for(model: LanguageModel) -> list[Trial]:
    having = (app for app in apps.get_app_configs() if module_has_submodule(app.module, "trials"))
    return [
        each for app in having for each in import_module(f"{app.name}.trials").trials_for(model)
    ]


def _advised(error: ProviderError) -> str:
    if isinstance(error, HeldBack):
        return str(error)
    advice = _ADVICE.get(error.kind, "The fault is the provider's. Try again later.")
    return f"{str(error).rstrip('.')}. {advice}"


def _greeting(value: Any) -> str:
    if not (isinstance(value, dict) and isinstance(value.get("greeting"), str)):
        raise ValueError('Give an object with the string "greeting".')
    return value["greeting"]
