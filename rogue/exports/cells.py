"""The types of cell: how each is written from a stored value, and read back from any format."""

import json
import math
import re
from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any

# Nearer to the years 1 and 9999, a change of zone overflows.
YEARS = range(1970, 9000)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Type(StrEnum):
    TEXT = "text"
    # As text, because its shape differs from game to game and a typed column has one shape.
    JSON = "JSON text"
    INTEGER = "integer"
    NUMBER = "number"
    FLAG = "true or false"
    TIME = "time"


def sound(text: str) -> str:
    """With U+FFFD for each NUL or lone surrogate, so that the text keeps its length."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def each_string(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [each_string(item, change) for item in value]
    if isinstance(value, dict):
        return {sound(key): each_string(item, change) for key, item in value.items()}
    return value


def writer(
    kind: Type, redact: Callable[[str], str], by_name: Callable[[str], str]
) -> Callable[[Any], Any] | None:
    """From a stored value, or None if that will do. JSON comes from the database as text.

    `by_name` sees JSON whole, since a value may be a secret by the name that it stands under.
    """

    def text(value: Any) -> str:
        return redact(sound(str(value)))

    def json_text(stored: str) -> str:
        if "\\u" in stored or redact(stored) != stored:
            return by_name(json.dumps(each_string(json.loads(stored), text), ensure_ascii=False))
        return stored

    writers: dict[Type, Callable[[Any], Any]] = {
        Type.TEXT: text,
        Type.JSON: json_text,
        Type.NUMBER: float,
    }
    return writers.get(kind)


def read(kind: Type, cell: Any) -> Any:
    """From a cell that is not None, typed or spelled as in CSV. Raises ValueError."""
    spelled = isinstance(cell, str)
    match kind:
        case Type.TEXT if spelled:
            return sound(cell)
        case Type.JSON if spelled:
            value = json.loads(cell, parse_constant=_finite, parse_float=_finite)
            return each_string(value, sound) if "\\u" in cell or not cell.isascii() else value
        case Type.INTEGER if spelled or type(cell) is int:
            return int(cell)
        case Type.NUMBER if spelled or type(cell) in (int, float):
            return _finite(cell)
        case Type.FLAG if cell in (True, False, "true", "false"):
            return cell in (True, "true")
        case Type.TIME if spelled or isinstance(cell, datetime):
            moment = datetime.fromisoformat(cell) if spelled else cell
            if moment.tzinfo is None:
                raise ValueError("the time has no zone")
            if moment.year not in YEARS:
                raise ValueError(f"no game was played in the year {moment.year}")
            return moment
    raise ValueError(f"{str(cell)[:40]!r} is not of the type “{kind}”")


def _finite(number: str | float) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number} is not a finite number")
    return value
