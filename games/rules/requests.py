from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from games.rules.fields import Actor, Field, Group

# A filled form: its "kind", and a value for each of its fields.
Action = dict[str, Any]

# For a small model's small talk, which at its usual temperature goes round in circles.
CHATTY = 0.8


class Form(Group):
    """One kind of action. A model fills the fields in order, so thinking goes before speech."""

    kind: str

    def __init__(self, kind: str, /, **fields: Field) -> None:
        super().__init__(fields)
        object.__setattr__(self, "kind", kind)

    def fill(self, raw: Any, actor: Actor) -> Action:
        return {"kind": self.kind, **self.read(self.kind, raw, actor)}


@dataclass(frozen=True)
class Request:
    """Something that the game waits for. Its seat sees all of it, the key and `info` included."""

    # Unique within the game; the Turn that settles the request carries it.
    key: str
    seat: str
    forms: tuple[Form, ...]
    _: KW_ONLY
    # The template that words it for a model, in templates/prompts/<game>/<language>/.
    prompt: str
    # Who else may know that the seat is busy, and watch the `stream` field being written.
    audience: tuple[str, ...] = ()
    stream: str = ""
    # Resolved unchecked when no usable action comes. Without one, the game is abandoned.
    fallback: Action | None = None
    # How long a person has at a timed table.
    seconds: int = 120
    # An interjection: a person may take it, but nobody waits for it and no model is asked.
    optional: bool = False
    # A model's action is held back for as long as typing it would have taken.
    masked: bool = False
    # At a busy endpoint, it lets the calls that a player is waiting for go first.
    background: bool = False
    info: Mapping[str, Any] = field(default_factory=dict)
    max_tokens: int = 400
    temperature: float | None = None
    # The model's extended thinking; None leaves it as the model has it.
    thinking: bool | None = None

    def form(self, kind: object) -> Form | None:
        return next((form for form in self.forms if form.kind == kind), None)
