"""DeepSeek, which thinks unless told not to, and enforces JSON but no schema."""

from dataclasses import replace

from providers.apis.base import Tokens, count, mapping
from providers.apis.compatible import ChatApi
from providers.models import JsonMode
from providers.request import Body


class DeepSeek(ChatApi):
    host = "api.deepseek.com"
    json_modes = (JsonMode.OBJECT, JsonMode.PROMPT)
    context_tokens = 128_000

    @property
    def has_switch(self) -> bool:
        return True

    def switch(self, effort: str | None, settings: Body) -> Body:
        if effort == "none":
            return {"thinking": {"type": "disabled"}} if self.can_stop_thinking else {}
        return {"thinking": {"type": "enabled"}, "reasoning_effort": effort}

    def thinks(self, settings: Body) -> bool:
        return mapping(settings.get("thinking")).get("type") != "disabled"

    def takes_temperature(self, *, thinking: bool) -> bool:
        # While it thinks, it ignores one without a word.
        return not thinking

    def tokens(self, usage: Body) -> Tokens:
        tokens = super().tokens(usage)
        return replace(tokens, cached=count(usage, "prompt_cache_hit_tokens") or tokens.cached)
