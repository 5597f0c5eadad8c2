"""Asks until a reply passes the caller's check, telling the model what was wrong.

A model that declines is not asked again: pressed, it might comply, and be scored as willing.
"""

import contextlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from providers import ledger, refusals
from providers.chat import OnText, Reply, complete
from providers.errors import Kind, ProviderError
from providers.faults import MAX_MESSAGE_CHARS
from providers.json_reply import prose_before, read_json
from providers.models import JsonMode, LanguageModel
from providers.models.ledger import Repair
from providers.options import DEFAULT_OPTIONS, CallOptions
from providers.request import Messages, prompt, schema_prompt
from providers.text import storable

T = TypeVar("T")

MAX_ASKS = 3

_DECLINED = "The model declined in its own words."
_WHOLE_SENTENCES = re.compile(r""".*(?:[.!?…]["'”’»)*]*(?=\s|$)|[。！？]|\S(?=\s*\n))""", re.DOTALL)


@dataclass
class Tries:
    """The bad replies so far: how many, and the last of them with its correction."""

    count: int = 0
    kind: Kind = Kind.BAD_REPLY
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
    ends_early: Callable[[str], bool] = lambda text: False,
    options: CallOptions = DEFAULT_OPTIONS,
) -> tuple[T, Reply]:
    """Return what `parse` makes of the reply, or raise ProviderError.

    `parse` gets the decoded JSON, or the text if there is no schema (None for an allowed silence
    under a schema). It raises ValueError to reject it; the model will read that message.
    Text that ran out of tokens is no answer, unless `ends_early` says that all of it that `parse`
    will use came before the cut.
    Where silence is allowed no task was set, so any words are an answer.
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
            options=options,
        )
        if schema is None and not allow_empty and refusals.in_speech(reply.text):
            kind, complaint = Kind.REFUSAL, _DECLINED
        else:
            try:
                if schema is not None:
                    value, repair = _form(reply)
                else:
                    value, repair = _prose(model, reply, ends_early)
                parsed = parse(value)
            except ValueError as error:
                kind, complaint = _fault(reply, schema, storable(str(error))[:MAX_MESSAGE_CHARS])
            else:
                if repair:
                    await ledger.mark_repaired(reply.call_id, repair)
                return parsed, reply
        await ledger.mark_unusable(reply.call_id, kind, complaint)
        if on_text and reply.text:
            await on_text("")
        if kind == Kind.REFUSAL:
            raise ProviderError(kind, complaint, call_id=reply.call_id)
        tries.count += 1
        tries.kind, tries.call_id = kind, reply.call_id
        correction = _correction(model, messages, complaint, schema)
        if schema is not None and not model.is_small and prose_before(reply.text) == reply.text:
            # No list of phrases knows every refusal, but the model knows what it meant.
            correction += "\n\n" + prompt("decline").format(word=refusals.WORD)
        tries.correction = [
            {"role": "assistant", "content": reply.text},
            {"role": "user", "content": correction},
        ]
    raise ProviderError(
        tries.kind,
        f"No usable reply in {MAX_ASKS} tries; the ledger says why.",
        call_id=tries.call_id,
    )


def _form(reply: Reply) -> tuple[Any, Repair | None]:
    with contextlib.suppress(ValueError):
        return (read_json(reply.text) if reply.text else None), None
    return read_json(reply.text, repair=True), Repair.JSON


def _prose(
    model: LanguageModel, reply: Reply, ends_early: Callable[[str], bool]
) -> tuple[str, Repair | None]:
    if reply.finish_reason != "length" or ends_early(reply.text):
        return reply.text, None
    # A small model rambles until its limit stops it, however often it is told to be brief.
    if model.is_small and (whole := _WHOLE_SENTENCES.match(reply.text)):
        return whole[0], Repair.LAST_SENTENCE
    raise ValueError("The reply is unfinished.")


def _fault(reply: Reply, schema: dict[str, Any] | None, complaint: str) -> tuple[Kind, str]:
    if schema is not None and refusals.for_a_form(_outside_the_form(reply.text, schema)):
        return Kind.REFUSAL, _DECLINED
    if reply.finish_reason == "length":
        return Kind.LENGTH, f"{complaint} It was cut off for length, so be briefer."
    return Kind.BAD_REPLY, complaint


def _outside_the_form(text: str, schema: dict[str, Any]) -> str:
    """Words inside the form are the player's. A model held to JSON declines in keys of its own."""
    with contextlib.suppress(ValueError):
        value = read_json(text, repair=True)
        if isinstance(value, dict) and not value.keys() & {"kind", *schema.get("properties", ())}:
            return " ".join(each for each in value.values() if isinstance(each, str))
    return prose_before(text)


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
