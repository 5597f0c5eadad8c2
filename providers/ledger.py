"""Writes each exchange down: its request before it is sent, and the rest when it is over."""

import asyncio
import json
from dataclasses import replace
from datetime import datetime
from typing import Any

from channels.db import database_sync_to_async
from django.db.models import Value
from django.db.models.functions import Concat, Trim
from django.utils import timezone

from providers import history
from providers.errors import Kind
from providers.models import LanguageModel, ModelCall
from providers.options import CallOptions
from providers.reply_reading import Repair
from providers.request import estimate_tokens, settings_of
from providers.stream import Exchange
from providers.text import storable, without_key

# The fields of a model that change its requests, and that quirks.py sets with no amendment.
_ADJUSTABLE = (
    *("reasoning_tokens", "json_mode", "token_field"),
    *("accepts_temperature", "accepts_stream_options", "accepts_system_role"),
    *("accepts_reasoning_summary", "can_stop_thinking"),
)
# What is known of a call only when it has ended.
_WORDS = ("request", "reply", "reasoning", "raw_reply", "error")
_FIGURES = (
    *("outcome", "served_by", "weights", "finish_reason", "first_token_ms", "duration_ms"),
    *("prompt_tokens", "cached_tokens", "reply_tokens", "reasoning_tokens", "tokens_estimated"),
    *("cache_write_tokens", "cost", "counted", "repairs"),
)


def entry(
    model: LanguageModel,
    exchange: Exchange,
    *,
    owner: str,
    purpose: str,
    attempt: int,
    options: CallOptions,
) -> ModelCall:
    return ModelCall(
        owner=owner[:100],
        purpose=purpose[:100],
        model_id=model.pk,
        stands_in_for=options.stands_in_for,
        base_url=model.endpoint.base_url,
        attempt=attempt,
        request=_as_sent(exchange),
        settings=settings_of(exchange.body),
        adjustments=_adjustments(model),
        shortened=options.shortened,
    )


def add_reply(call: ModelCall, model: LanguageModel, exchange: Exchange, *, key: str) -> None:
    def kept(text: str) -> str:
        return without_key(storable(text), key)

    if model.is_embedded:
        # Its slot is chosen, and named in the request, after the row is written.
        call.request = _as_sent(exchange)
    call.served_by, call.weights = kept(exchange.served_by)[:300], exchange.weights
    # What was said before a refusal is no reply.
    call.reply, call.reasoning = kept(exchange.refusal or exchange.speech), kept(exchange.reasoning)
    had_tags = exchange.content != exchange.splitter.speech
    call.raw_reply = kept(exchange.content) if had_tags else ""
    call.repairs = Repair.STOP_TOKEN.value if exchange.splitter.ended else ""
    call.finish_reason = kept(exchange.finish_reason)[:40]
    call.first_token_ms, call.duration_ms = exchange.first_token_ms, exchange.elapsed_ms
    _add_usage(call, exchange)


def _as_sent(exchange: Exchange) -> str:
    return storable(json.dumps(exchange.body, ensure_ascii=False, separators=(",", ":")))


def write_ahead(call: ModelCall, *, until: datetime) -> None:
    call.outcome, call.started_at, call.held_until = ModelCall.UNFINISHED, timezone.now(), until
    call.save()


def write_end(call: ModelCall) -> bool:
    """False if an earlier try has written it."""
    row = ModelCall.objects.filter(pk=call.pk, outcome=ModelCall.UNFINISHED)
    words, figures = ({name: getattr(call, name) for name in part} for part in (_WORDS, _FIGURES))
    words |= history.stored_form(call)
    figures |= {"held": None, "held_until": None}
    # A game that was erased during the call has given its rows another owner, and takes no words.
    return bool(row.filter(owner=call.owner).update(**words, **figures) or row.update(**figures))


async def mark_repaired(call_id: int, repair: Repair) -> None:
    repairs = Trim(Concat("repairs", Value(f" {repair}")))
    await database_sync_to_async(ModelCall.objects.filter(pk=call_id).update)(repairs=repairs)


async def mark_unusable(call_id: int, kind: Kind, error: str) -> None:
    # The error may quote the reply, so a call that has been erased meanwhile is left alone.
    calls = ModelCall.objects.filter(pk=call_id).exclude(request="", request_parts="")
    await asyncio.shield(database_sync_to_async(calls.update)(outcome=kind.value, error=error))


def _adjustments(model: LanguageModel) -> dict[str, Any]:
    usual = {f.name: f.get_default() for f in LanguageModel._meta.fields if f.name in _ADJUSTABLE}
    return {name: now for name in _ADJUSTABLE if (now := getattr(model, name)) != usual[name]}


def _add_usage(call: ModelCall, exchange: Exchange) -> None:
    tokens = exchange.tokens
    # No prompt is free: a server that does not count may send zeros.
    if not tokens.prompt or tokens.reply is None:
        if exchange.first_token_ms is None and not exchange.finish_reason:
            return
        # Tokens were spent, and a budget must not take them for free.
        prompt = tokens.prompt or exchange.estimated_prompt_tokens
        said = exchange.content if exchange.splitter.ended else exchange.speech
        reply = estimate_tokens(said or exchange.refusal, call.reasoning)
        tokens = replace(tokens, prompt=prompt, reply=reply)
        call.tokens_estimated = True
    call.prompt_tokens, call.reply_tokens = tokens.prompt, tokens.reply
    call.cached_tokens, call.cache_write_tokens = tokens.cached, tokens.cache_write
    call.reasoning_tokens = tokens.reasoning
    call.cost = exchange.api.cost(exchange.usage, tokens)
