"""Finds the JSON in a model's reply, and never guesses."""

import json
import re
from typing import Any

from providers.text import storable

# Whatever was meant as an object, or a list of them, even if it is not valid JSON.
_START = re.compile(r"""\{\s*(?:["'}]|\w+\s*:)|\[\s*\{""")
_FENCED = re.compile(r"```[a-zA-Z]*+(.*)```", re.DOTALL)


def read_json(text: str) -> Any:
    """The one JSON value in the text: bare, in a code fence, or an object amid prose."""
    text = text.strip().removeprefix("\ufeff")
    fenced = _FENCED.fullmatch(text)
    try:
        try:
            return _storable(_DECODER.decode(fenced[1] if fenced else text))
        except json.JSONDecodeError:
            return _storable(_only_object(text))
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None


def prose_before(text: str) -> str:
    """What comes before anything that was meant as JSON: all of the text, if nothing was."""
    start = _START.search(text)
    return text[: start.start()] if start else text


def _only_object(text: str) -> Any:
    found: list[Any] = []
    position = 0
    while start := _START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            # Skipping it could pass off a part of the broken object, or a draft, as the answer.
            raise ValueError(f"The JSON is broken or unfinished ({error.msg}).") from None
        if found and value != found[0]:
            raise ValueError("It holds more than one JSON object. Give exactly one.")
        found.append(value)
    if not found:
        raise ValueError("It holds no JSON object.")
    return found[0]


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for name, value in pairs:
        if result.setdefault(name, value) != value:
            raise ValueError(f"It gives {name!r} twice, with different values.")
    return result


def _finite(literal: str) -> float:
    number = float(literal)
    if not abs(number) < float("inf"):
        raise ValueError(f"{literal[:20]} is not a usable number.")
    return number


def _storable(value: Any) -> Any:
    """Escapes such as \\u0000 become characters only once they are decoded."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(name): _storable(item) for name, item in value.items()}
    return value


# Not strict, because models put real line breaks in strings.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_unambiguous, parse_float=_finite, parse_constant=_finite, strict=False
)
