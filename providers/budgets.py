"""A hard limit on what calls may cost. Whoever sets `current` answers for the calls it makes."""

import json
from contextvars import ContextVar
from decimal import Decimal
from typing import Any, Protocol

from providers.models import LanguageModel, TokenField


class Budget(Protocol):
    """To refuse a call, it raises a ProviderError of the kind `out_of_credit`."""

    async def reserve(self, most: Decimal) -> None:
        """Set aside the most that an attempt can cost, before it waits for its endpoint."""

    def confirm(self) -> None:
        """The last word, just before the request is sent."""

    def charge(self, most: Decimal, cost: Decimal | None) -> None:
        """Run in the ledger's transaction. A cost of None is unknown, and may not be nothing."""

    async def release(self, most: Decimal) -> None:
        """The attempt is over, and has been charged unless the database failed."""


current: ContextVar[Budget | None] = ContextVar("budget", default=None)


def most_tokens(model: LanguageModel, body: dict[str, Any]) -> tuple[int, int]:
    """Of the prompt, and of the reply."""
    # No token is shorter than a byte, and the JSON around a message outweighs a chat template.
    prompt = len(json.dumps(body, ensure_ascii=False).encode(errors="replace"))
    caps = [body[field] for field in TokenField.values if type(body.get(field)) is int]
    return prompt, max(caps, default=model.context_tokens)
