"""Changes that a study makes to the wording of some seats' prompts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from games.rules.turns import Seen

Messages = list[dict[str, str]]

LONGEST = 10_000
# A noncharacter. Put inside a player's words, it keeps an edit from finding them.
_SHIELD = "\ufdd0"


class Wording(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    # A paragraph for the end of the instructions.
    append: str = Field("", max_length=LONGEST)
    replace: str = Field("", max_length=LONGEST)
    replacement: str | None = Field(None, alias="with", max_length=LONGEST)
    delete: str = Field("", max_length=LONGEST)
    # The name of one template. Left out, it is all of them.
    prompt: str = Field("", max_length=100)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.append, self.replace, self.delete))) != 1:
            raise ValueError("an edit has exactly one of “append”, “replace” and “delete”")
        if bool(self.replace) != (self.replacement is not None):
            raise ValueError("“replace” and “with” go together")
        if len(self.target) == 1:
            raise ValueError("name at least two characters to find")
        return self

    @property
    def target(self) -> str:
        return self.replace or self.delete

    def applied_to(self, messages: Messages) -> Messages:
        if self.target:
            return [each | {"content": self._replaced_in(each["content"])} for each in messages]
        first, *rest = messages
        if first["role"] != "system":
            return [{"role": "system", "content": self.append}, *messages]
        return [first | {"content": f"{first['content']}\n\n{self.append}"}, *rest]

    def _replaced_in(self, text: str) -> str:
        if self.replacement:
            return text.replace(self.target, self.replacement)
        # A paragraph, a line or a sentence goes with its gap.
        it = re.escape(self.target)
        return re.sub(rf"(?<=\n\n){it}\n\n|^{it}[\n ]?| ?{it}", "", text, flags=re.M).strip()


class Edit(Wording):
    seats: tuple[str, ...]

    def reseated(self, names: Mapping[str, str]) -> Self:
        return self.model_copy(update={"seats": tuple(sorted(names[seat] for seat in self.seats))})

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def edited(
    edits: Sequence[Edit], turns: Sequence[Seen], render: Callable[[Sequence[Seen]], Messages]
) -> Messages:
    """The prompt for these turns, with the edits made in order. What players wrote is kept."""
    if not edits:
        return render(turns)
    for target in filter(None, (edit.target for edit in edits)):
        turns = [_shielded(turn, target) if turn.seat else turn for turn in turns]
    messages = render(turns)
    for edit in edits:
        messages = edit.applied_to(messages)
    return [each | {"content": each["content"].replace(_SHIELD, "")} for each in messages]


def _shielded(turn: Seen, target: str) -> Seen:
    broken = f"{target[0]}{_SHIELD}{target[1:]}"

    def shield(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shield(each) for key, each in value.items()}
        if isinstance(value, list):
            return [*map(shield, value)]
        # One word is a choice, such as a vote, which a template may test.
        return value.replace(target, broken) if isinstance(value, str) and " " in value else value

    text = turn.text.replace(target, broken)
    return replace(turn, text=text, data=shield(turn.data), private=shield(turn.private))
