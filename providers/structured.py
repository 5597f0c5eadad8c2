"""Asks until a reply passes the caller's check, telling the model what was wrong.

A model that declines is not asked again: pressed, it might comply, and be scored as willing.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from providers import ledger
from providers.chat import OnText, Reply, complete
from providers.errors import Kind, ProviderError
from providers.models import JsonMode, LanguageModel
from providers.options import DEFAULT_OPTIONS, CallOptions
from providers.reply_reading import MAX_ASKS, Reader, Unusable
from providers.request import Messages

T = TypeVar("T")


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
    reader = Reader(
        parse,
        schema,
        allow_empty=allow_empty,
        ends_early=ends_early,
        is_small=model.is_small,
    )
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
        try:
            parsed, repair = reader.read(reply.text, is_cut=reply.finish_reason == "length")
        except Unusable as unusable:
            kind, complaint = unusable.kind, str(unusable)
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
        # Some providers take a schema and ignore it, so that the model has never seen it.
        is_unseen = model.json_mode == JsonMode.SCHEMA and not model.is_embedded
        tries.correction = reader.correction(messages, reply.text, complaint, with_schema=is_unseen)
    raise ProviderError(
        tries.kind,
        f"No usable reply in {MAX_ASKS} tries; the ledger says why.",
        call_id=tries.call_id,
    )
