"""Learns from a provider's answers how a model has to be asked."""

import re
from typing import Any

from providers.apis.base import SOME_ROOM
from providers.errors import Kind, ProviderError
from providers.models import JsonMode, LanguageModel, TokenField
from providers.request import format_of, messages_of
from providers.stream import Exchange

# Narrow, since some servers echo the whole request in any complaint.
_NO_SYSTEM_ROLE = re.compile(
    r"developer instruction is not|roles must alternate|not support ['\"`]system\b"
    r"|not support (the )?system (role|message|instruction|prompt)"
    r"|\bsystem\W{1,3}(role|message|instruction|prompt)s? (is |are )?(not |un)(supp|enab|allow)"
)
_MUST_THINK = re.compile(
    r"reasoning is mandatory|thinking\.type\.disabled|between_tools|only works in thinking mode"
    r"|'none' is not supported|budget 0 is invalid"
)

Changes = dict[str, Any]


def remedy(model: LanguageModel, exchange: Exchange, error: ProviderError) -> Changes:
    """Changes to the model's capabilities under which a refused request may go through."""
    body, complaint = exchange.body, str(error).lower()
    # llama.cpp reports a chat template's complaint as its own fault.
    is_refused = error.kind in {Kind.BAD_REQUEST, Kind.SERVER}
    has_system = messages_of(body)[0]["role"] == "system"
    if is_refused and has_system and _NO_SYSTEM_ROLE.search(complaint):
        return {"accepts_system_role": False}
    if error.kind != Kind.BAD_REQUEST:
        return {}
    if _MUST_THINK.search(complaint):
        return {"can_stop_thinking": False}
    if re.search("reasoning.summar", complaint):
        return {"accepts_reasoning_summary": False}
    about_json = r"(response|text|output_config).?format|schema|json.?(obj|mode)|grammar"
    if (form := format_of(body)) and re.search(about_json, complaint):
        was_schema = form["type"] == JsonMode.SCHEMA
        return {"json_mode": JsonMode.OBJECT if was_schema else JsonMode.PROMPT}
    if "stream_options" in body and re.search("stream_options|include_usage", complaint):
        return {"accepts_stream_options": False}
    # A temperature that someone chose for the model is part of an experiment, and stays.
    if "temperature" in body and "temperature" in complaint and model.temperature is None:
        return {"accepts_temperature": False}
    unknown = "unsupported|not supported|unknown|unrecognized|not permitted|extra_forbidden"
    if model.token_field in complaint and re.search(unknown, complaint):
        return {"token_field": next(name for name in TokenField if name != model.token_field)}
    return {}


def is_about_one_schema(error: ProviderError) -> bool:
    """Such a refusal says nothing of what the model does with other schemas."""
    return bool(
        re.search(
            r"invalid (json )?schema|grammar|format\.schema|too complex", str(error), re.IGNORECASE
        )
    )


def omits_no_tag(exchange: Exchange) -> bool:
    """Whether a reply that was held back in case it was thought has proved to be speech."""
    request, api = exchange.request, exchange.api
    is_switched_off = request.thinking is False and api.has_thinking_channel
    is_free = request.schema is None and not is_switched_off
    is_whole = exchange.finish_reason == "stop" and bool(exchange.speech)
    return is_free and is_whole and exchange.may_be_thinking


def observed(model: LanguageModel, exchange: Exchange) -> Changes:
    """What a reply shows about how the model thinks."""
    changes: Changes = {}
    if exchange.splitter.opening_was_missing and not model.omits_think_tag:
        changes["omits_think_tag"] = True
    if not exchange.room and exchange.has_thought:
        changes["reasoning_tokens"] = min(SOME_ROOM, model.context_tokens // 2)
    return changes
