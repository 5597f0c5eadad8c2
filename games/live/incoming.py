"""The frames that a client may send."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from games.rules.fields import printable
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action

MOST_CHARACTERS = 16_000

Name = Annotated[str, Field(min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True)


class Proposed(_Strict, extra="allow"):
    kind: Name


class Act(_Strict):
    type: Literal["act"]
    id: Name
    action: Proposed
    # The request that the action is meant for, so that a late one cannot answer the next.
    key: Name | None = None

    @property
    def raw(self) -> Action:
        # Not `dict(self.action)`, which would take a field named "keys" for a method.
        return {"kind": self.action.kind, **(self.action.model_extra or {})}


class Voice(_Strict):
    type: Literal["voice"]
    on: bool


class Played(_Strict):
    type: Literal["played"]
    clip: int


class Leave(_Strict):
    type: Literal["leave"]


class Retry(_Strict):
    type: Literal["retry"]


Incoming = Act | Voice | Played | Leave | Retry
_incoming: TypeAdapter[Incoming] = TypeAdapter(Annotated[Incoming, Field(discriminator="type")])


def read(text: str | None) -> Incoming:
    if text is not None and len(text) > MOST_CHARACTERS:
        limit = MOST_CHARACTERS
        raise Refusal("too_long", _("A frame may hold %(limit)d characters."), limit=limit)
    try:
        # Not pydantic's parser, which refuses half an emoji where we would rather mend it.
        decoded: Any = json.loads(text or "")
        if isinstance(decoded, dict) and "action" in decoded:
            decoded["action"] = _as_it_would_be_stored(decoded["action"])
        return _incoming.validate_python(decoded)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = ": ".join([*map(str, fault["loc"][1:]), fault["msg"][:200]])
    except (ValueError, RecursionError):
        cause = "not JSON text"
    raise Refusal("malformed", _("That frame is malformed (%(cause)s)."), cause=cause)


def _as_it_would_be_stored(value: Any) -> Any:
    """Or a control character could hide a word from moderation, and then be dropped."""
    if isinstance(value, dict):
        return {name: _as_it_would_be_stored(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_as_it_would_be_stored(item) for item in value]
    return printable(value) if isinstance(value, str) else value
