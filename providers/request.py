"""What a caller asks for, and how to read a stored request in any provider's shape."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from providers import schemas
from providers.text import defused

Messages = list[dict[str, str]]
Body = dict[str, Any]

# Stands in where a provider demands a user's turn and the conversation has none.
FILLER = {"role": "user", "content": "…"}
# On the safe side for English and Italian, whatever the tokenizer.
BYTES_A_TOKEN = 3.2
TOKENS_AROUND_A_MESSAGE = 5
NAMES_A_KEY = re.compile(r"(key|token|secret|password|authorization)$", re.IGNORECASE)
# These say what is asked and how the reply travels, and not how the model answers.
_NOT_SETTINGS = {"model", "system", "messages", "input", "stream", "stream_options"}
# Where the Responses API and the Messages API keep their `format`.
_FORMAT_HOLDERS = ("text", "output_config")


@dataclass(frozen=True)
class Request:
    """What a caller wants, apart from how a given model must be asked for it."""

    messages: Messages
    max_tokens: int
    schema: schemas.Schema | None = None
    thinking: bool | None = None
    temperature: float | None = None
    # A study pays, so the room for thinking need not fit a visitor's cap.
    has_budget: bool = False


def messages_of(body: Body) -> Messages:
    """A request's words as plain messages. A body of no known shape raises an error."""
    system = [{"role": "system", "content": body["system"]}] if "system" in body else []
    return [
        {"role": str(message["role"]), "content": _words(message["content"])}
        for message in (*system, *(body["input"] if "input" in body else body["messages"]))
    ]


def _words(content: Any) -> str:
    return "".join(block["text"] for block in content) if type(content) is list else str(content)


def format_of(body: Body) -> Body:
    """The part of a request that asks for JSON, or an empty one."""
    holders = (body[name] for name in _FORMAT_HOLDERS if isinstance(body.get(name), dict))
    forms = (body.get("response_format"), *(holder.get("format") for holder in holders))
    return next((form for form in forms if isinstance(form, dict)), {})


def settings_of(body: Body) -> dict[str, Any]:
    """A request without its words or keys. Of its schema, only the mode is kept."""
    settings = {name: body[name] for name in sorted(body.keys() - _NOT_SETTINGS)}
    if form := format_of(body):
        is_strict = form.get("json_schema", form).get("strict")
        mode = f"{form.get('type')}{' (strict)' if is_strict else ''}"
        for name, value in settings.items():
            if value is form:
                settings[name] = mode
            elif isinstance(value, dict) and value.get("format") is form:
                settings[name] = value | {"format": mode}
    return without_keys(settings)


def without_keys(parameters: dict[str, Any]) -> dict[str, Any]:
    """Some providers take their key as a parameter."""

    def shown(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return without_keys(value)
        return "[key]" if isinstance(value, str) and NAMES_A_KEY.search(name) else value

    return {name: shown(name, value) for name, value in parameters.items()}


def alternating(messages: Messages, *, system_role: bool = True) -> Messages:
    """At most one system message, then turns that alternate, from the user to the user."""
    system: list[str] = []
    turns: Messages = []
    if not system_role:
        opening = [m | {"role": "user"} for m in messages if m["role"] == "system"]
        messages = [*opening, *(m for m in messages if m["role"] != "system")]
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
