"""Asks until a reply passes the caller's check, telling the model what was wrong."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from providers import ledger
from providers.chat import OnText, Reply, complete
from providers.errors import Kind, ProviderError
from providers.faults import MAX_MESSAGE_CHARS
from providers.json_reply import read_json
from providers.models import JsonMode, LanguageModel
from providers.request import Messages, prompt, schema_prompt
from providers.text import storable

T = TypeVar("T")

MAX_ASKS = 3


@dataclass
class Tries:
    """The bad replies so far: how many, and the last of them with its correction."""

    count: int = 0
    call_id: int | None = None
    correction: Messages = field(default_factory=list)


async def ask(
    model: LanguageModel,
    messages: Messages,
    *,
    parse: Callable[[Any], T],
    schema: dict[str, Any] | None,
    owner: str,
    purpose: str,
    max_tokens: int,
    on_text: OnText | None = None,
    allow_empty: bool = False,
    thinking: bool | None = None,
    temperature: float | None = None,
    tries: Tries | None = None,
) -> tuple[T, Reply]:
    """Return what `parse` makes of the reply, or raise ProviderError.

    `parse` gets the decoded JSON, or the text if there is no schema (None for an allowed silence
    or refusal under a schema). It raises ValueError to refuse; the model will read that message.
    A caller that asks again after HeldBack passes the same `tries`, to carry on where it stopped.
    """
    tries = tries or Tries()
    while tries.count < MAX_ASKS:
        reply = await complete(
            model,
            [*messages, *tries.correction],
            owner=owner,
            purpose=purpose,
            max_tokens=max_tokens,
            schema=schema,
            on_text=on_text,
            allow_empty=allow_empty,
            thinking=thinking,
            temperature=temperature,
        )
        try:
            return parse(_value(reply, schema)), reply
        except ValueError as error:
            complaint = storable(str(error))[:MAX_MESSAGE_CHARS]
        if reply.finish_reason == "length":
            complaint += " It was cut off for length, so be briefer."
        await ledger.mark_bad_reply(reply.call_id, complaint)
        if on_text and reply.text:
            await on_text("")
        tries.count += 1
        tries.call_id = reply.call_id
        tries.correction = [
            {"role": "assistant", "content": reply.text},
            {"role": "user", "content": _correction(model, messages, complaint, schema)},
        ]
    raise ProviderError(
        Kind.BAD_REPLY,
        f"No usable reply in {MAX_ASKS} tries; the ledger says why.",
        call_id=tries.call_id,
    )


def _value(reply: Reply, schema: dict[str, Any] | None) -> Any:
    if schema is None:
        return reply.text
    return read_json(reply.text) if reply.text and reply.finish_reason != "refusal" else None


def _correction(
    model: LanguageModel, messages: Messages, complaint: str, schema: dict[str, Any] | None
) -> str:
    if model.is_small and schema is None:
        # A small model would answer the correction, in sentences, instead of the question.
        return f"{complaint} {messages[-1]['content'].splitlines()[-1]}"
    correction = prompt("correction").format(error=complaint)
    # Some providers take a schema and ignore it, so that the model has never seen it.
    if schema is not None and model.json_mode == JsonMode.SCHEMA and not model.is_embedded:
        return f"{correction}\n\n{schema_prompt(schema)}"
    return correction
