"""How a model's reply maps onto a request's forms."""

from typing import Any

from pydantic_core import from_json

from games.rules.fields import Notes, Text, object_schema
from games.rules.game import Game, TableSettings
from games.rules.own_words import Talker
from games.rules.refusal import Refusal
from games.rules.requests import Action, Form, Request
from games.rules.turns import THINKING, THINKING_SOURCE, Source


def prose_field(request: Request) -> tuple[str, Text] | None:
    """A request for one piece of text is answered in plain prose.

    A form with notes is JSON even when they are left out, so that every model answers it alike.
    """
    fields = request.forms[0].asked_of("model")
    if len(request.forms) == len(fields) == 1 and not request.forms[0].has(Notes):
        ((name, field),) = fields.items()
        if isinstance(field, Text):
            return name, field
    return None


def accepts_silence(request: Request) -> bool:
    prose = prose_field(request)
    return prose is not None and prose[1].optional


def schema(request: Request) -> dict[str, Any] | None:
    if prose_field(request):
        return None
    if len(request.forms) == 1:
        return request.forms[0].schema("model")
    # Strict providers allow no choice at the top level.
    return object_schema({"action": {"anyOf": [_tagged(form) for form in request.forms]}})


def as_action(request: Request, reply: Any) -> Action:
    """The action that a reply (its prose, or its decoded JSON) proposes, not yet checked."""
    kind = request.forms[0].kind
    if prose := prose_field(request):
        return {"kind": kind, prose[0]: reply}
    if isinstance(reply, dict) and len(request.forms) > 1:
        reply = reply.get("action", reply)
    if not isinstance(reply, dict):
        raise Refusal("invalid", "The reply must be one JSON object.")
    return reply if len(request.forms) > 1 else {**reply, "kind": kind}


def read(game: Game, request: Request, talker: Talker, reply: Any) -> Action:
    """The legal action that a reply makes in its seat's own words, or a Refusal."""
    return game.read(request, talker.trimmed(as_action(request, reply)), "model")


def with_thinking(game: Game, action: Action, reasoning: str) -> Action:
    """One source to a move. What a channel gives beside a field stays in the ledger."""
    if action.get(THINKING):
        return action | {THINKING_SOURCE: Source.FIELD.value}
    if reasoning.strip() and isinstance(game.settings, TableSettings):
        return action | {THINKING: reasoning, THINKING_SOURCE: Source.CHANNEL.value}
    return action


def streamed(request: Request, so_far: str) -> str:
    """As much of the request's `stream` field as an unfinished reply holds."""
    if prose_field(request):
        return so_far.lstrip()
    opening = so_far[so_far.find("{") :].rstrip().rstrip("`")
    try:
        action = as_action(request, from_json(opening, allow_partial="trailing-strings"))
    except ValueError:
        return ""
    text = action.get(request.stream)
    return text.lstrip() if isinstance(text, str) else ""


def _tagged(form: Form) -> dict[str, Any]:
    plain = form.schema("model")
    properties = {"kind": {"type": "string", "enum": [form.kind]}, **plain["properties"]}
    return {**plain, "properties": properties, "required": list(properties)}
