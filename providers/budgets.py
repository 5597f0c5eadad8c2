"""A study's budget, and the most that a call can take from it."""

import json
from typing import Any, Protocol

from providers.errors import HeldBack
from providers.models import LanguageModel, TokenField
from providers.scopes import Scope

LIMIT_FIELDS = (*TokenField.values, "max_output_tokens")


class Budget(Scope, Protocol):
    """To stop a call for good, it raises a ProviderError of the kind `out_of_credit`."""

    # Unless it is, the site's daily cap holds too.
    is_set: bool

    def confirm(self) -> None:
        """Asked while a call waits, and just before it is reserved."""

    async def run_out(self, refusal: HeldBack) -> None:
        """A cap is reached. This does not return."""


def most_tokens(model: LanguageModel, body: dict[str, Any]) -> tuple[int, int]:
    """Of the prompt, and of the reply."""
    # No token is shorter than a byte, and the JSON around a message outweighs a chat template.
    prompt = len(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    caps = [body[field] for field in LIMIT_FIELDS if type(body.get(field)) is int]
    return prompt, max(caps, default=model.context_tokens)
