"""A researcher's Python function in a model's place. It is called and recorded as a model is."""

import asyncio
import copy
import inspect
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from providers.errors import Kind, ProviderError
from providers.models import LanguageModel
from providers.request import Messages

if TYPE_CHECKING:
    from providers.stream import Exchange

LONGEST_REPLY = 100_000
FRAMES_SHOWN = 12


@dataclass(frozen=True)
class AgentRequest:
    # Blank when it is asked to judge a finished game.
    seat: str
    messages: Messages
    # The JSON that the reply must be, or None for plain words.
    schema: dict[str, Any] | None
    # With True, the reply begins with its thoughts, between <think> and </think>.
    thinking: bool | None = None


Agent = Callable[[AgentRequest], Any]

# By the model's name. Only a command line loads one, so a stored row alone runs nothing.
loaded: dict[str, Agent] = {}


def function_of(model: LanguageModel) -> Agent:
    if model.name not in loaded:
        cause = f"{model.model_id} runs only where its plan is given on the command line."
        raise ProviderError(Kind.NOT_FOUND, cause)
    return loaded[model.name]


async def answer(model: LanguageModel, exchange: "Exchange", seat: str) -> None:
    function, asked = function_of(model), exchange.request
    # Copies, so that nothing that it does to them can change a later prompt.
    request = AgentRequest(seat, *copy.deepcopy((asked.messages, asked.schema)), asked.thinking)
    try:
        # In a thread, so that a slow function holds up no other game.
        reply = await asyncio.to_thread(function, request)
        if inspect.isawaitable(reply):
            reply = await reply
    except (Exception, SystemExit) as error:
        raise ProviderError(Kind.CRASH, _traceback_of(error)) from None
    if not isinstance(reply, str):
        cause = f"{model.model_id} must return text, and returned {type(reply).__name__}."
        raise ProviderError(Kind.CRASH, cause)
    if len(reply) > LONGEST_REPLY:
        raise ProviderError(Kind.LENGTH, f"The reply has over {LONGEST_REPLY:,} characters.")
    exchange.accepted, exchange.finish_reason = True, "stop"
    exchange.add_text(reply)
    exchange.splitter.finish()


def _traceback_of(error: BaseException) -> str:
    """From the agent's own code on, and without folders, since the ledger is exported."""
    ours = {__file__, inspect.getfile(asyncio.to_thread), inspect.getfile(ThreadPoolExecutor)}
    theirs = [f for f in traceback.extract_tb(error.__traceback__) if f.filename not in ours]
    lines = [
        f'  File "{Path(frame.filename).name}", line {frame.lineno}, in {frame.name}\n'
        f"    {frame.line}"
        for frame in theirs[-FRAMES_SHOWN:]
    ]
    cause = f"{type(error).__name__}: {error}"[:1000]
    return "\n".join(["Traceback (most recent call last):", *lines, cause])
