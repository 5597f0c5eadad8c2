"""vLLM, where the model's chat template decides whether it thinks."""

from providers.apis.base import mapping
from providers.apis.compatible import ChatApi
from providers.request import Body


class Vllm(ChatApi):
    def switch(self, effort: str | None, settings: Body) -> Body:
        # Such a model's template has no switch, though gpt-oss reads an effort.
        if not self.can_stop_thinking:
            return {"reasoning_effort": "low" if effort == "none" else effort}
        name = "thinking" if "deepseek" in self.model.model_id.lower() else "enable_thinking"
        others = mapping(settings.get("chat_template_kwargs"))
        return {"chat_template_kwargs": others | {name: effort != "none"}}

    def thinks(self, settings: Body) -> bool:
        asked = mapping(settings.get("chat_template_kwargs"))
        return self.has_switch and asked.get("enable_thinking", asked.get("thinking")) is not False
