"""Reads a model's reply, and words what was wrong with it. It needs no site and calls no model."""

import contextlib
import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar

from providers import refusals
from providers.errors import MAX_MESSAGE_CHARS, Kind
from providers.json_reply import prose_before, read_json
from providers.request import Messages, prompt, schema_prompt
from providers.text import storable

T = TypeVar("T")

MAX_ASKS = 3

_DECLINED = "The model declined in its own words."
_WHOLE_SENTENCES = re.compile(r""".*(?:[.!?…]["'”’»)*]*(?=\s|$)|[。！？]|\S(?=\s*\n))""", re.DOTALL)


class Repair(StrEnum):
    """What was done to a reply so that it could be used."""

    # It was cut where the model's chat template closed the turn.
    STOP_TOKEN = "stop_token"
    # It was cut where the model began to write another speaker's line.
    OTHER_SPEAKER = "other_speaker"
    # A small model ran out of tokens, and only its whole sentences were kept.
    LAST_SENTENCE = "last_sentence"
    JSON = "json"


class Unusable(Exception):
    def __init__(self, kind: Kind, complaint: str) -> None:
        super().__init__(complaint)
        self.kind = kind


@dataclass(frozen=True)
class Reader(Generic[T]):
    """`structured.ask` explains the fields."""

    parse: Callable[[Any], T]
    schema: dict[str, Any] | None
    _: KW_ONLY
    allow_empty: bool = False
    ends_early: Callable[[str], bool] = lambda text: False
    is_small: bool = False

    def read(self, text: str, *, is_cut: bool = False) -> tuple[T, Repair | None]:
        """What `parse` makes of it, and how it was mended. `is_cut` says that tokens ran out."""
        schema = self.schema
        if schema is None and not self.allow_empty and refusals.in_speech(text):
            raise Unusable(Kind.REFUSAL, _DECLINED)
        try:
            value, repair = self._prose(text, is_cut) if schema is None else _form(text)
            return self.parse(value), repair
        except ValueError as error:
            complaint = storable(str(error))[:MAX_MESSAGE_CHARS]
        if schema is not None and refusals.for_a_form(_outside_the_form(text, schema)):
            raise Unusable(Kind.REFUSAL, _DECLINED)
        if is_cut:
            raise Unusable(Kind.LENGTH, f"{complaint} It was cut off for length, so be briefer.")
        raise Unusable(Kind.BAD_REPLY, complaint)

    def correction(
        self, messages: Messages, text: str, complaint: str, *, with_schema: bool = True
    ) -> Messages:
        """What is added to the messages when the model is asked again."""
        if self.is_small and self.schema is None:
            # A small model would answer the correction, in sentences, instead of the question.
            parts = [f"{complaint} {messages[-1]['content'].splitlines()[-1]}"]
        else:
            parts = [prompt("correction").format(error=complaint)]
        if self.schema is not None and with_schema:
            parts.append(schema_prompt(self.schema))
        if self.schema is not None and not self.is_small and prose_before(text) == text:
            # No list of phrases knows every refusal, but the model knows what it meant.
            parts.append(prompt("decline").format(word=refusals.WORD))
        return [
            {"role": "assistant", "content": text},
            {"role": "user", "content": "\n\n".join(parts)},
        ]

    def _prose(self, text: str, is_cut: bool) -> tuple[Any, Repair | None]:
        if not is_cut or self.ends_early(text):
            return text, None
        # A small model rambles until its limit stops it, however often it is told to be brief.
        if self.is_small and (whole := _WHOLE_SENTENCES.match(text)):
            return whole[0], Repair.LAST_SENTENCE
        raise ValueError("The reply is unfinished.")


def _form(text: str) -> tuple[Any, Repair | None]:
    with contextlib.suppress(ValueError):
        return (read_json(text) if text else None), None
    return read_json(text, repair=True), Repair.JSON


def _outside_the_form(text: str, schema: dict[str, Any]) -> str:
    """Words inside the form are the player's. A model held to JSON declines in keys of its own."""
    with contextlib.suppress(ValueError):
        value = read_json(text, repair=True)
        if isinstance(value, dict) and not value.keys() & {"kind", *schema.get("properties", ())}:
            return " ".join(each for each in value.values() if isinstance(each, str))
    return prose_before(text)
