"""Any server that copies OpenAI's chat API, asked in the narrow form that all of them accept."""

from decimal import Decimal
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from providers import faults
from providers.apis.base import Api, Format, Tokens, count, mapping, string
from providers.apis.openai import OpenAI
from providers.models import JsonMode, TokenField
from providers.request import Body, Messages

if TYPE_CHECKING:
    from providers.stream import Exchange

_AZURE = {"token_field": TokenField.MAX_COMPLETION_TOKENS, "context_tokens": 128_000}


class ChatApi(Api):
    """The wire format, which several providers share."""

    path = "/chat/completions"

    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        model = self.model
        body: Body = {"model": model.model_id, "messages": messages, "stream": True}
        body[model.token_field] = limit
        if model.accepts_stream_options:
            body["stream_options"] = {"include_usage": True}
        body |= settings
        if form.mode == JsonMode.SCHEMA:
            named = {"name": "reply", "strict": form.is_strict, "schema": form.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif form.mode == JsonMode.OBJECT:
            body["response_format"] = {"type": "json_object"}
        return body

    def switch(self, effort: str | None, settings: Body) -> Body:
        return {"reasoning_effort": effort or "medium"}

    def read(self, event: Body, exchange: "Exchange", part: str = "delta") -> None:
        exchange.served_by = string(event.get("model")) or exchange.served_by
        exchange.usage = mapping(event.get("usage")) or exchange.usage
        choices = event.get("choices")
        choice = mapping(choices[0]) if isinstance(choices, list) and choices else {}
        if choice.get("error"):
            raise faults.from_body(choice["error"])
        self.read_delta(mapping(choice.get(part)), exchange)
        exchange.finish_reason = string(choice.get("finish_reason")) or exchange.finish_reason

    def read_whole(self, document: Body, exchange: "Exchange") -> None:
        if not document.get("choices"):
            super().read_whole(document, exchange)
        self.read(document, exchange, "message")

    def read_delta(self, delta: Body, exchange: "Exchange") -> None:
        if thoughts := string(delta.get("reasoning_content") or delta.get("reasoning")):
            exchange.add_thoughts(thoughts)
        exchange.refusal += string(delta.get("refusal"))
        content = delta.get("content")
        if isinstance(content, str):
            exchange.add_text(content)
            return
        # Mistral switches between a string and a list of typed parts.
        for part in content if isinstance(content, list) else [content]:
            if mapping(part).get("type") == "thinking":
                exchange.add_thoughts(_text(mapping(part).get("thinking")))
            else:
                exchange.add_text(_text(part))

    def tokens(self, usage: Body) -> Tokens:
        prompt, reply = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
        reasoning = count(usage, "completion_tokens_details", "reasoning_tokens")
        if prompt and reply is not None:
            # Gemini counts its thinking in the total only.
            hidden = max(0, (count(usage, "total_tokens") or 0) - prompt - reply)
            reply, reasoning = reply + hidden, reasoning or hidden or reasoning
        return Tokens(
            prompt=prompt,
            reply=reply,
            cached=count(usage, "prompt_tokens_details", "cached_tokens"),
            cache_write=count(usage, "prompt_tokens_details", "cache_write_tokens"),
            reasoning=reasoning,
        )

    def cost(self, usage: Body, tokens: Tokens) -> Decimal | None:
        """OpenRouter sends its bill, and the gateways in front of it pass that on."""
        billed = _dollars(usage.get("cost"))
        if billed is None:
            return super().cost(usage, tokens)
        if usage.get("is_byok") is not True:
            return billed
        # With one's own key for the upstream provider, that was only OpenRouter's fee.
        upstream = _dollars(mapping(usage.get("cost_details")).get("upstream_inference_cost"))
        upstream = super().cost(usage, tokens) if upstream is None else upstream
        return None if upstream is None else billed + upstream


class Compatible(ChatApi):
    """Nothing is known of the server, so only the model's own settings switch its thinking."""

    # For an endpoint at OpenAI that is set to keep to the chat API.
    default_model = OpenAI.default_model

    @property
    def has_switch(self) -> bool:
        return False

    def first_settings(self) -> dict[str, Any]:
        host = urlsplit(self.model.endpoint.base_url).hostname or ""
        return dict(_AZURE) if host.endswith(".openai.azure.com") else {}


def _text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(_text, value))
    if isinstance(value, dict) and value.get("type", "text") == "text":
        return string(value.get("text"))
    return string(value)


def _dollars(value: Any) -> Decimal | None:
    return Decimal(str(value)) if type(value) in {int, float} and 0 <= value < 100_000 else None
