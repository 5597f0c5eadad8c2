"""OpenAI's Responses API, the only route on which it sends summaries of a model's reasoning."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from providers import faults
from providers.apis import families
from providers.apis.base import Api, Format, Tokens, count, mapping, string
from providers.models import JsonMode
from providers.request import Body, Messages

if TYPE_CHECKING:
    from providers.stream import Exchange

LEAST_LIMIT = 16

_FINISH_REASONS = {"max_output_tokens": "length", "content_filter": "content_filter"}


class OpenAI(Api):
    host = "api.openai.com"
    path = "/responses"
    default_model = "gpt-6-luna"
    context_tokens = 128_000
    prices = {"gpt-6-luna": ("0.10", "0.01", "0.50")}

    # Set while the stream is in a remark that comes before the answer.
    _in_preamble = False

    @property
    def has_switch(self) -> bool:
        return not re.search(r"gpt-[34]|-chat", self.model.model_id)

    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        # Unless told not to, OpenAI keeps each response for others on the account to read.
        body: Body = {"model": self.model.model_id, "input": messages, "stream": True}
        body |= {"max_output_tokens": max(limit, LEAST_LIMIT), "store": False} | settings
        wanted: Body = {"type": str(form.mode)}
        if form.mode == JsonMode.SCHEMA:
            wanted |= {"name": "reply", "strict": form.is_strict, "schema": form.schema}
        if form.mode != JsonMode.PROMPT:
            body["text"] = mapping(settings.get("text")) | {"format": wanted}
        return body

    def switch(self, effort: str | None, settings: Body) -> Body:
        if effort == "none" and self.can_stop_thinking:
            return {"reasoning": {"effort": "none"}}
        usual = mapping(settings.get("reasoning"))
        if not effort:
            effort = "medium" if usual.get("effort") in {None, "none"} else usual["effort"]
        chosen = {"effort": "low" if effort == "none" else effort}
        return {"reasoning": self._summary | usual | chosen}

    def unswitched(self, settings: Body) -> Body:
        return {"reasoning": self._summary} if self.has_switch and self._summary else {}

    @property
    def _summary(self) -> Body:
        return {"summary": "auto"} if self.model.accepts_reasoning_summary else {}

    def thinks(self, settings: Body) -> bool:
        return self.has_switch and mapping(settings.get("reasoning")).get("effort") != "none"

    def takes_temperature(self, *, thinking: bool) -> bool:
        return not thinking

    def read(self, event: Body, exchange: "Exchange") -> None:
        match event.get("type"):
            case "response.output_text.delta" if not self._in_preamble:
                exchange.add_text(string(event.get("delta")))
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                exchange.add_thoughts(string(event.get("delta")))
            case "response.reasoning_summary_part.done":
                exchange.add_thoughts("\n\n")
            case "response.refusal.delta":
                exchange.refusal += string(event.get("delta"))
            case "response.output_item.added":
                self._in_preamble = mapping(event.get("item")).get("phase") == "commentary"
            case "response.completed" | "response.incomplete" | "response.failed":
                self._read_end(mapping(event.get("response")), exchange)
            case "error":
                raise faults.from_body(event)

    def _read_end(self, response: Body, exchange: "Exchange") -> None:
        exchange.served_by = string(response.get("model"))
        exchange.usage = mapping(response.get("usage"))
        if response.get("error"):
            raise faults.from_body(response["error"])
        if response.get("status") == "completed":
            exchange.finish_reason = "stop"
        else:
            reason = string(mapping(response.get("incomplete_details")).get("reason"))
            exchange.finish_reason = _FINISH_REASONS.get(reason, "error")

    def tokens(self, usage: Body) -> Tokens:
        return Tokens(
            prompt=count(usage, "input_tokens"),
            reply=count(usage, "output_tokens"),
            cached=count(usage, "input_tokens_details", "cached_tokens"),
            cache_write=count(usage, "input_tokens_details", "cache_write_tokens"),
            reasoning=count(usage, "output_tokens_details", "reasoning_tokens"),
        )

    def cost(self, usage: Body, tokens: Tokens) -> Decimal | None:
        if families.version_of(self.model.model_id) < (5, 6):
            tokens = replace(tokens, cache_write=0)  # It cost nothing extra.
        return super().cost(usage, tokens)
