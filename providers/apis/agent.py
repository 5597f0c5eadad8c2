"""A Python agent. Nothing is sent, so its body is only the ledger's copy of what it was asked."""

from decimal import Decimal
from typing import Any

from providers.apis.compatible import Compatible
from providers.request import Body, Request


class Agent(Compatible):
    @property
    def has_thinking_channel(self) -> bool:
        return True

    @property
    def allows_thinking_field(self) -> bool:
        return True

    @property
    def can_stop_thinking(self) -> bool:
        return True

    @property
    def keeps_thoughts_apart(self) -> bool:
        return True

    def first_settings(self) -> dict[str, Any]:
        free = dict.fromkeys(("input_price", "output_price"), Decimal(0))
        return {"context_tokens": 1_000_000, **free}

    def body(self, request: Request) -> Body:
        body: Body = {"model": self.model.model_id, "messages": request.messages}
        if request.thinking is not None:
            body["thinking"] = request.thinking
        if request.schema is not None:
            form = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        return body
