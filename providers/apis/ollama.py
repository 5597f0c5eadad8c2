"""Ollama, by its copy of the chat API."""

from providers.apis.base import Format
from providers.apis.compatible import ChatApi
from providers.request import Body, Messages

# Its own defaults. On this route, it takes a missing value for 1.0.
_SAMPLING = {"temperature": 0.8, "top_p": 0.9}


class Ollama(ChatApi):
    # What it holds unless OLLAMA_CONTEXT_LENGTH is raised. It drops the rest without an error.
    context_tokens = 4096

    @property
    def prompt_tokens(self) -> int:
        """Thoughts share the context. Both arms leave them room, so as to forget the same turns."""
        context = self.model.context_tokens
        return context - context // 4 if self.has_thinking_channel else context

    def compose(self, messages: Messages, limit: int, form: Format, settings: Body) -> Body:
        missing = {name: usual for name, usual in _SAMPLING.items() if settings.get(name) is None}
        return super().compose(messages, limit, form, settings | missing)

    def switch(self, effort: str | None, settings: Body) -> Body:
        is_in_vain = effort == "none" and not self.can_stop_thinking
        return super().switch("low" if is_in_vain else effort, settings)

    def thinks(self, settings: Body) -> bool:
        return self.has_switch and settings.get("reasoning_effort") != "none"
