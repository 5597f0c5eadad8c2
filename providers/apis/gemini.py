"""Gemini and Gemma, by Google's copy of the chat API."""

from typing import TYPE_CHECKING

from providers.apis import families
from providers.apis.base import mapping, string
from providers.apis.compatible import ChatApi
from providers.request import Body

if TYPE_CHECKING:
    from providers.stream import Exchange

# Gemini 2.5 takes a number of tokens, and later models take a level. -1 leaves it to the model.
_BUDGETS = {"none": 128, "minimal": 1024, "low": 1024, "medium": 8192, "high": 24_576}


class Gemini(ChatApi):
    host = "generativelanguage.googleapis.com"
    default_model = "gemini-3.5-flash-lite"
    context_tokens = 128_000
    prices = {"gemini-3.5-flash-lite": ("0.30", "0.03", "2.50")}

    @property
    def has_switch(self) -> bool:
        return "gemma" not in self.model.model_id and super().has_switch

    def switch(self, effort: str | None, settings: Body) -> Body:
        model_id = self.model.model_id
        if effort == "none" and self.can_stop_thinking:
            return {"reasoning_effort": "none", "extra_body": _with_config(settings, None)}
        # Google refuses `reasoning_effort` beside the setting that asks for thoughts.
        if families.version_of(model_id) < (3, 0):
            amount: Body = {"thinking_budget": _BUDGETS.get(effort or "", -1)}
        else:
            least = "minimal" if "flash-lite" in model_id else "low"
            amount = {"thinking_level": least if effort == "none" else effort or "high"}
        return {"extra_body": _with_config(settings, amount | {"include_thoughts": True})}

    def unswitched(self, settings: Body) -> Body:
        if not self.has_switch:
            return {}
        return {"extra_body": _with_config(settings, {"include_thoughts": True})}

    def thinks(self, settings: Body) -> bool:
        return self.has_switch and settings.get("reasoning_effort") != "none"

    def read_delta(self, delta: Body, exchange: "Exchange") -> None:
        """Thoughts come flagged, inside a tag that is closed by the first piece of the answer."""
        text = string(delta.get("content"))
        if "extra_content" in delta and _google(delta["extra_content"]).get("thought"):
            thoughts, _, text = text.removeprefix("<thought>").partition("</thought>")
            exchange.add_thoughts(thoughts)
        elif not exchange.content:
            text = text.removeprefix("</thought>")
        exchange.add_text(text)
        exchange.refusal += string(delta.get("refusal"))


def _google(extra: object) -> Body:
    return mapping(mapping(extra).get("google"))


def _with_config(settings: Body, config: Body | None) -> Body | None:
    google = _google(settings.get("extra_body")) | {"thinking_config": config}
    google = {name: value for name, value in google.items() if value is not None}
    return {"google": google} if google else None
