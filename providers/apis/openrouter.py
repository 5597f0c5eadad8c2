"""OpenRouter, which has one switch for all makers' models and passes on their other demands."""

from typing import TYPE_CHECKING

from providers.apis import families
from providers.apis.anthropic import with_cache_marks
from providers.apis.base import Format, mapping
from providers.apis.compatible import ChatApi
from providers.request import Body, Messages

if TYPE_CHECKING:
    from providers.stream import Exchange


class OpenRouter(ChatApi):
    host = "openrouter.ai"
    keeps_thoughts_apart = False

    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        body = super().compose(messages, limit, form, settings)
        if families.is_claude(self.model.model_id):
            body["messages"] = with_cache_marks(messages)
        return body

    def switch(self, effort: str | None, settings: Body) -> Body:
        if effort == "none":
            least = {"enabled": False} if self.can_stop_thinking else {"effort": "low"}
            return {"reasoning": least}
        if effort:
            return {"reasoning": {"effort": effort}}
        usual = mapping(settings.get("reasoning"))
        return {"reasoning": ({} if usual.get("effort") == "none" else usual) | {"enabled": True}}

    def thinks(self, settings: Body) -> bool:
        reasoning = mapping(settings.get("reasoning"))
        is_off = reasoning.get("enabled") is False or reasoning.get("effort") == "none"
        return self.has_switch and not is_off

    def read(self, event: Body, exchange: "Exchange", part: str = "delta") -> None:
        super().read(event, exchange, part)
        match event:
            # It passes Claude's refusal on as a filter's block, or even as a normal end.
            case {"choices": [{"native_finish_reason": "refusal"}, *_]}:
                exchange.finish_reason = "refusal"
