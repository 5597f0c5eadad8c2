"""Anthropic's Messages API. Its SDK is slow to import, so that waits for the first call."""

from decimal import Decimal
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from providers import clients, schemas
from providers.apis import families
from providers.apis.base import SOME_ROOM, Api, Format, Tokens, count, mapping, string
from providers.keys import ANTHROPIC
from providers.models import JsonMode
from providers.request import Body, Messages

if TYPE_CHECKING:
    from providers.stream import Exchange

LEAST_BUDGET = 1024

_FINISH_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "schema_enforcement_failed": "error",
}
_ADAPTIVE = {"type": "adaptive", "display": "summarized"}
# A refusal in these reports its tokens, but is not billed if it comes before any output.
_FREE_CATEGORIES = {"no category", "cyber", "cryptanalysis", "general_harms"}


class Anthropic(Api):
    host = "api.anthropic.com"
    path = "/v1/messages"
    json_modes = (JsonMode.SCHEMA, JsonMode.PROMPT)
    default_model = "claude-haiku-5-5"
    # Beyond this, Haiku's prices are five times those below.
    context_tokens = 100_000
    prices = {
        "claude-haiku-5-5": ("0.10", "0.01", "0.50"),
        "claude-sonnet-5": ("2", "0.20", "10"),
        "claude-sonnet-5-5": ("2", "0.20", "10"),
        "claude-opus-5-5": ("4", "0.20", "20"),
    }

    _refused_for = ""

    @property
    def has_switch(self) -> bool:
        return True

    @property
    def allows_thinking_field(self) -> bool:
        return False

    @property
    def _version(self) -> families.Version:
        return families.version_of(self.model.model_id)

    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        turns = with_cache_marks(messages)
        system = turns.pop(0)["content"] if turns[0]["role"] == "system" else None
        body = {"model": self.model.model_id, "system": system, "messages": turns, "stream": True}
        body |= {"max_tokens": limit} | settings
        if mapping(thinking := settings.get("thinking")).get("type") == "enabled":
            # A budget must be given, and must leave tokens for the reply.
            budget = max(LEAST_BUDGET, limit - SOME_ROOM)
            body["thinking"] = {"budget_tokens": budget} | mapping(thinking)
        if form.mode == JsonMode.SCHEMA:
            wanted = {"format": {"type": "json_schema", "schema": form.schema}}
            body["output_config"] = mapping(settings.get("output_config")) | wanted
        return body

    def switch(self, effort: str | None, settings: Body) -> Body:
        if effort == "none" and self.can_stop_thinking:
            is_renamed = "sonnet" in self.model.model_id and self._version >= (5, 5)
            return {"thinking": {"type": "between_tools" if is_renamed else "disabled"}}
        if self._version < (4, 6):
            return {"thinking": {"type": "enabled"}}
        output = mapping(settings.get("output_config"))
        if effort:
            output = output | {"effort": "low" if effort in {"none", "minimal"} else effort}
        return {"thinking": dict(_ADAPTIVE), "output_config": output or None}

    def unswitched(self, settings: Body) -> Body:
        # From Claude 5 on it thinks anyway, and this makes it send a summary.
        return {"thinking": dict(_ADAPTIVE)} if self._version >= (5, 0) else {}

    def thinks(self, settings: Body) -> bool:
        return mapping(settings.get("thinking")).get("type") in {"adaptive", "enabled"}

    def takes_temperature(self, *, thinking: bool) -> bool:
        return not thinking and self._version < (4, 7)

    def schema_format(self, schema: schemas.Schema) -> Format | None:
        if not (schemas.is_object(schema) and schemas.can_be_strict(schema)):
            return None
        return Format(JsonMode.SCHEMA, schemas.for_claude(schema), is_strict=True)

    @property
    def sdk(self) -> ModuleType:
        return import_module("anthropic")

    @staticmethod
    def new_client(base_url: str, key: str) -> Any:
        from anthropic import AsyncAnthropic, Omit

        # Given no key, the SDK would look for one in the environment and in the home folder.
        key = key or "none"
        headers: dict[str, Any] = dict.fromkeys(ANTHROPIC.headers_not_for(base_url), Omit())
        return AsyncAnthropic(
            base_url=base_url.removesuffix("/v1"),
            api_key=key,
            default_headers=headers | {"Authorization": f"Bearer {key}"},
            max_retries=0,
            open_telemetry=False,
            http_client=clients.http_client(base_url),
        )

    def read(self, event: Body, exchange: "Exchange") -> None:
        delta = mapping(event.get("delta"))
        match event.get("type"):
            case "content_block_delta" if delta.get("type") == "thinking_delta":
                exchange.add_thoughts(string(delta.get("thinking")))
            case "content_block_delta":
                exchange.add_text(string(delta.get("text")))
            case "message_start":
                message = mapping(event.get("message"))
                exchange.served_by = string(message.get("model"))
                # Its count of the reply is a placeholder, which a broken stream must not keep.
                exchange.usage = mapping(message.get("usage")) | {"output_tokens": None}
            case "message_delta":
                counts = mapping(event.get("usage")).items()
                exchange.usage |= {name: value for name, value in counts if value is not None}
                reason = string(delta.get("stop_reason"))
                exchange.finish_reason = _FINISH_REASONS.get(reason, reason)
                if reason == "refusal":
                    details = mapping(delta.get("stop_details"))
                    category = string(details.get("category")) or "no category"
                    self._refused_for = category
                    exchange.refusal = f"[{category}] {string(details.get('explanation'))}".strip()

    def tokens(self, usage: Body) -> Tokens:
        fresh = count(usage, "input_tokens")
        cached = count(usage, "cache_read_input_tokens")
        written = count(usage, "cache_creation_input_tokens")
        return Tokens(
            prompt=None if fresh is None else fresh + (cached or 0) + (written or 0),
            reply=count(usage, "output_tokens"),
            cached=cached,
            cache_write=written,
            reasoning=count(usage, "output_tokens_details", "thinking_tokens"),
        )

    def cost(self, usage: Body, tokens: Tokens) -> Decimal | None:
        if self._refused_for in _FREE_CATEGORIES and tokens.reply == 0:
            return Decimal(0)
        return super().cost(usage, tokens)


def with_cache_marks(messages: Messages) -> list[Body]:
    """Claude caches a prompt only up to a mark, and charges extra for doing so.

    A game's next prompt repeats the system message and the turns up to the model's own last one,
    but seldom the closing request.
    """
    last = {message["role"]: at for at, message in enumerate(messages)}
    marked: list[Body] = list(messages)
    for role in last.keys() & {"system", "assistant"}:
        block = {"type": "text", "text": messages[last[role]]["content"]}
        marked[last[role]] = {
            "role": role,
            "content": [block | {"cache_control": {"type": "ephemeral"}}],
        }
    return marked
