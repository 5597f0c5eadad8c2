from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from games.rules.fields import Actor, Field, Group, Notes, Thinking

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

    def has(self, sort: type[Field]) -> bool:
        return any(isinstance(each, sort) for each in self.fields.values())

    def without(self, sort: type[Notes]) -> "Form":
        """Those fields are not asked for, and stay blank in the action."""
        unasked = {
            name: replace(each, is_asked=False)
            for name, each in self.fields.items()
            if isinstance(each, sort)
        }
        return Form(self.kind, **{**self.fields, **unasked})


@dataclass(frozen=True)
class Request:
    """Something that the game waits for. Its seat sees all of it, the key and `info` included."""

    # Unique within the game; the Turn that settles the request carries it.
    key: str
    seat: str
    forms: tuple[Form, ...]
    _: KW_ONLY
    # The template that words it for a model, in the game's prompts/<language>/.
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
    # With people playing, anyone's action lands by the schedule in `pacing`.
    masked: bool = False
    # The engine adds to its action how many `seconds` the move took.
    wants_seconds: bool = False
    # At a busy endpoint, it lets the calls that a player is waiting for go first.
    background: bool = False
    info: Mapping[str, Any] = field(default_factory=dict)
    max_tokens: int = 400
    temperature: float | None = None
    # Whether the model thinks before it moves; None leaves that to the form and the model.
    thinking: bool | None = None
    # Whether a prompt may speak of these fields. The engine says so for each model it asks.
    asks_notes: bool = True
    asks_thinking: bool = True

    def form(self, kind: object) -> Form | None:
        return next((form for form in self.forms if form.kind == kind), None)

    def with_seconds(self, action: Action, seconds: float | None) -> Action:
        if seconds is None or not self.wants_seconds:
            return action
        return action | {"seconds": round(seconds, 1)}

    def without(self, sort: type[Notes]) -> "Request":
        return replace(
            self,
            forms=tuple(form.without(sort) for form in self.forms),
            asks_notes=self.asks_notes and sort is Thinking,
            asks_thinking=False,
        )
