"""Builds the body of a chat request in the narrow form that every provider accepts."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from providers import schemas
from providers.models import JsonMode, LanguageModel
from providers.text import defused

Messages = list[dict[str, str]]

# Stands in where a provider demands a user's turn and the conversation has none.
FILLER = {"role": "user", "content": "…"}
# On the safe side for English and Italian, whatever the tokenizer.
BYTES_A_TOKEN = 3.2
TOKENS_AROUND_A_MESSAGE = 5
# Any warmer, a small model strays from the facts that it was given.
SMALL_MODELS_TEMPERATURE = 0.2
NAMES_A_KEY = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)
# These say what is asked and how the reply travels, and not how the model answers.
_NOT_SETTINGS = {"model", "messages", "stream", "stream_options"}


@dataclass(frozen=True)
class Request:
    """What a caller wants, apart from how a given model must be asked for it."""

    messages: Messages
    max_tokens: int
    schema: schemas.Schema | None = None
    thinking: bool | None = None
    temperature: float | None = None

    def body_for(self, model: LanguageModel) -> dict[str, Any]:
        messages = alternating(self.messages)
        body: dict[str, Any] = {"model": model.model_id, "messages": messages, "stream": True}
        body[model.token_field] = self.max_tokens + model.reasoning_tokens
        if model.accepts_stream_options:
            body["stream_options"] = {"include_usage": True}
        if model.accepts_temperature:
            unasked = SMALL_MODELS_TEMPERATURE if model.is_small else None
            body["temperature"] = unasked if self.temperature is None else self.temperature
        if model.temperature is not None:
            body["temperature"] = model.temperature
        if self.schema is not None:
            body["response_format"], enforced = _response_format(model, self.schema)
            if not enforced:
                # At the end, so that the start of the prompt stays in the provider's cache.
                messages[-1]["content"] += f"\n\n{schema_prompt(self.schema)}"
        body |= model.parameters or {}
        if self.thinking is not None:
            body |= (model.thinking_on if self.thinking else model.thinking_off) or {}
        return {name: value for name, value in body.items() if value is not None}


def settings_of(body: dict[str, Any]) -> dict[str, Any]:
    """A request without its words or keys. Of its schema, only the mode is kept."""
    settings = {name: body[name] for name in sorted(body.keys() - _NOT_SETTINGS)}
    if isinstance(form := settings.get("response_format"), dict):
        is_strict = form.get("json_schema", {}).get("strict")
        settings["response_format"] = f"{form.get('type')}{' (strict)' if is_strict else ''}"
    return without_keys(settings)


def without_keys(parameters: dict[str, Any]) -> dict[str, Any]:
    """Some providers take their key as a parameter."""

    def shown(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return without_keys(value)
        return "[key]" if isinstance(value, str) and NAMES_A_KEY.search(name) else value

    return {name: shown(name, value) for name, value in parameters.items()}


def alternating(messages: Messages) -> Messages:
    """At most one system message, then turns that alternate, from the user to the user."""
    system: list[str] = []
    turns: Messages = []
    for message in messages:
        role, content = message["role"], defused(message["content"])
        if role not in {"system", "user", "assistant"}:
            raise ValueError(f"A message's role is system, user or assistant, not {role!r}.")
        if not content.strip():
            continue
        if role == "system":
            system.append(content)
        elif turns and turns[-1]["role"] == role:
            turns[-1]["content"] += f"\n\n{content}"
        else:
            turns.append({"role": role, "content": content})
    if not turns or turns[0]["role"] != "user":
        turns.insert(0, dict(FILLER))
    if turns[-1]["role"] != "user":
        turns.append(dict(FILLER))
    return [{"role": "system", "content": "\n\n".join(system)}, *turns] if system else turns


def estimate_tokens(*texts: str) -> int:
    return math.ceil(sum(len(text.encode(errors="replace")) for text in texts) / BYTES_A_TOKEN)


def estimate_prompt(messages: Messages) -> int:
    contents = (message["content"] for message in messages)
    return estimate_tokens(*contents) + TOKENS_AROUND_A_MESSAGE * len(messages)


@cache
def prompt(name: str) -> str:
    return (Path(__file__).with_name("prompts") / f"{name}.txt").read_text("utf-8").strip()


def schema_prompt(schema: schemas.Schema) -> str:
    return defused(prompt("schema").format(schema=json.dumps(schema, ensure_ascii=False)))


def _response_format(
    model: LanguageModel, schema: schemas.Schema
) -> tuple[dict[str, Any] | None, bool]:
    """The `response_format` to send, and whether it makes the provider enforce the schema."""
    if model.json_mode == JsonMode.SCHEMA:
        # llama.cpp turns any schema into a grammar.
        if model.is_embedded:
            return _json_schema(schema, strict=True), True
        if schema.get("type") == "object":
            if schemas.can_be_strict(schema):
                return _json_schema(schemas.strict(schema), strict=True), True
            return _json_schema(schema, strict=False), False
    if model.json_mode != JsonMode.PROMPT and schemas.is_object(schema):
        return {"type": "json_object"}, False
    return None, False


def _json_schema(schema: schemas.Schema, *, strict: bool) -> dict[str, Any]:
    return {
        "type": "json_schema",
        "json_schema": {"name": "reply", "strict": strict, "schema": schema},
    }
