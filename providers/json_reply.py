"""Finds the JSON in a model's reply, and never guesses."""

import json
import re
from typing import Any

import json5

from providers.text import storable

# Whatever was meant as an object, or a list of them, even if it is not valid JSON.
_START = re.compile(r"""\{\s*(?:["'“}]|\w+\s*:)|\[\s*\{""")
_FENCED = re.compile(r"```[a-zA-Z]*+(.*)```", re.DOTALL)
# Strings in straight quotes are matched too, so that curly ones inside them are passed over.
_STRING = re.compile(r""""(?:\\.|[^"\\])*+"?|'(?:\\.|[^'\\])*+'?|“([^“”"]*+)”""", re.DOTALL)
# The JSON5 parser reads about 100,000 characters a second, and holds up the event loop.
MOST_REPAIRED_CHARS = 20_000


def read_json(text: str, *, repair: bool = False) -> Any:
    """The one JSON value in the text: bare, in a code fence, or an object amid prose.

    `repair` also takes JSON5 (trailing commas, single quotes, bare keys) and curly quotes. That is
    still a grammar, under which a text has one meaning or none: nothing is added or closed.
    """
    text = text.strip().removeprefix("\ufeff")
    fenced = _FENCED.fullmatch(text)
    try:
        try:
            return _storable(_DECODER.decode(fenced[1] if fenced else text))
        except json.JSONDecodeError:
            return _storable(_only_object(text, repair and len(text) <= MOST_REPAIRED_CHARS))
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None


def prose_before(text: str) -> str:
    """What comes before anything that was meant as JSON: all of the text, if nothing was."""
    start = _START.search(text)
    return text[: start.start()] if start else text


def _only_object(text: str, repair: bool) -> Any:
    found: list[Any] = []
    position = 0
    while start := _START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            # Skipping it could pass off a part of the broken object, or a draft, as the answer.
            if not (repair and (repaired := _as_json5(text, start.start()))):
                raise ValueError(f"The JSON is broken or unfinished ({error.msg}).") from None
            value, position = repaired
        if found and value != found[0]:
            raise ValueError("It holds more than one JSON object. Give exactly one.")
        found.append(value)
    if not found:
        raise ValueError("It holds no JSON object.")
    return found[0]


def _as_json5(text: str, start: int) -> tuple[Any, int] | None:
    """The value that begins there, and where it ends."""
    straight = _STRING.sub(
        lambda each: each[0] if each[1] is None else f'"{each[1]}"', text[start:]
    )
    value, error, length = json5.parse(straight, consume_trailing=False, **_STRICTNESS)
    return None if error else (value, start + length)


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
_STRICTNESS: dict[str, Any] = {
    "object_pairs_hook": _unambiguous,
    "parse_float": _finite,
    "parse_constant": _finite,
    "strict": False,
}
_DECODER = json.JSONDecoder(**_STRICTNESS)
