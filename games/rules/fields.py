"""The blanks of a form. Each describes itself as JSON Schema and reads what was filled in."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from scenarios.words import plain

Actor = Literal["person", "model"]


@dataclass(frozen=True, kw_only=True)
class Field(ABC):
    optional: bool = False
    # A model's private notes, or a button that only the page has.
    only: Actor | None = None

    def is_for(self, actor: Actor) -> bool:
        return self.only in (None, actor)

    @abstractmethod
    def schema(self, actor: Actor) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, name: str, value: Any, actor: Actor) -> Any:
        """The value in its one proper form, or a Refusal."""

    def blank(self) -> Any:
        """What an optional field holds when it is left out."""
        return None

    def describe(self) -> dict[str, Any]:
        """The field as a page or a program is told of it."""
        limits = {name: value for name, value in vars(self).items() if name != "only"}
        return {"type": type(self).__name__.lower(), **limits}


@dataclass(frozen=True)
class Text(Field):
    max_length: int

    def schema(self, actor: Actor) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.max_length}

    def read(self, name: str, value: Any, actor: Actor) -> str:
        if not isinstance(value, str):
            raise Refusal("invalid", _("“%(name)s” must be text."), name=name)
        text = printable(value).strip()
        # A model fills in a form by its fields' names, which a person never sees.
        is_named = actor == "model"
        if len(text) > self.max_length:
            raise Refusal(
                "too_long",
                _("Too long: “%(name)s” has %(length)d characters; the limit is %(limit)d.")
                if is_named
                else _("Too long: that is %(length)d characters, and the limit is %(limit)d."),
                name=name,
                length=len(text),
                limit=self.max_length,
            )
        if not self.optional and all(unicodedata.category(c)[0] in "CZ" for c in text):
            named = _("Write something first: “%(name)s” is empty.")
            raise Refusal("empty", named if is_named else _("Write something first."), name=name)
        return text

    def blank(self) -> str:
        return ""


@dataclass(frozen=True, kw_only=True)
class Notes(Text):
    """A model's private working-out. It is not asked for where the provider forbids that.

    A short explanation of a move, such as a ballot's reason, is plain Text.
    """

    only: Actor | None = "model"
    is_asked: bool = True

    def is_for(self, actor: Actor) -> bool:
        return self.is_asked and super().is_for(actor)


@dataclass(frozen=True, kw_only=True)
class Thinking(Notes):
    """The form's `thinking`. A provider's own channel takes its place, where there is one."""

    optional: bool = True


@dataclass(frozen=True)
class Choice(Field):
    """One of the options, give or take case and punctuation; never picked out of a sentence."""

    options: Sequence[str]

    def schema(self, actor: Actor) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.options)}

    def read(self, name: str, value: Any, actor: Actor) -> str:
        if isinstance(value, str | int) and not isinstance(value, bool):
            named = plain(str(value)).strip(" .!*\"'")
            for option in self.options:
                if plain(option) == named:
                    return option
        raise Refusal(
            "invalid",
            _("“%(name)s” must be exactly one of: %(options)s."),
            name=name,
            options=", ".join(self.options),
        )


@dataclass(frozen=True)
class Number(Field):
    low: int
    high: int

    def schema(self, actor: Actor) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}

    def read(self, name: str, value: Any, actor: Actor) -> int:
        if isinstance(value, str) and len(value) < 10 and value.strip().isdecimal():
            value = int(value.strip())
        if type(value) in (int, float) and self.low <= value <= self.high and value == int(value):
            return int(value)
        raise Refusal(
            "invalid",
            _("“%(name)s” must be a whole number from %(low)d to %(high)d."),
            name=name,
            low=self.low,
            high=self.high,
        )


@dataclass(frozen=True)
class Flag(Field):
    def schema(self, actor: Actor) -> dict[str, Any]:
        return {"type": "boolean"}

    def read(self, name: str, value: Any, actor: Actor) -> bool:
        if not isinstance(value, bool):
            raise Refusal("invalid", _("“%(name)s” must be true or false."), name=name)
        return value

    def blank(self) -> bool:
        return False


@dataclass(frozen=True)
class Many(Field):
    item: Field
    most: int
    least: int = 0

    def schema(self, actor: Actor) -> dict[str, Any]:
        items = self.item.schema(actor)
        return {"type": "array", "items": items, "minItems": self.least, "maxItems": self.most}

    def read(self, name: str, value: Any, actor: Actor) -> list[Any]:
        if not isinstance(value, list) or not self.least <= len(value) <= self.most:
            raise Refusal(
                "invalid",
                _("“%(name)s” must be a list of %(least)d to %(most)d items."),
                name=name,
                least=self.least,
                most=self.most,
            )
        return [self.item.read(name, item, actor) for item in value]

    def blank(self) -> list[Any]:
        return []

    def describe(self) -> dict[str, Any]:
        return {**super().describe(), "item": self.item.describe()}


@dataclass(frozen=True)
class Group(Field):
    fields: Mapping[str, Field]

    def asked_of(self, actor: Actor) -> dict[str, Field]:
        return {name: field for name, field in self.fields.items() if field.is_for(actor)}

    def schema(self, actor: Actor) -> dict[str, Any]:
        # Strict providers want every property listed, so an optional one may be null instead.
        properties = {
            name: {"anyOf": [field.schema(actor), {"type": "null"}]}
            if field.optional and not isinstance(field, Text)
            else field.schema(actor)
            for name, field in self.asked_of(actor).items()
        }
        return object_schema(properties)

    def read(self, name: str, value: Any, actor: Actor) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise Refusal("invalid", _("“%(name)s” must be an object."), name=name)
        filled = {}
        for key, field in self.fields.items():
            given = value.get(key) if field.is_for(actor) else None
            if given is not None:
                filled[key] = field.read(key, given, actor)
            elif field.optional or not field.is_for(actor):
                filled[key] = field.blank()
            else:
                raise Refusal("invalid", _("“%(name)s” is missing."), name=key)
        return filled

    def describe(self) -> dict[str, Any]:
        fields = {name: field.describe() for name, field in self.asked_of("person").items()}
        return {**super().describe(), "fields": fields}


def printable(text: str) -> str:
    """Without control characters and lone surrogates, which databases and exports refuse.

    Unicode's own line breaks become plain ones, since a prompt's quoting leaves them bare.
    """
    return "".join(
        "\ufffd" if category == "Cs" else char
        for char in text.replace("\u2028", "\n").replace("\u2029", "\n")
        if (category := unicodedata.category(char)) != "Cc" or char in "\n\t"
    )


def object_schema(properties: dict[str, Any]) -> dict[str, Any]:
    """An object with exactly these properties, as strict providers want it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
