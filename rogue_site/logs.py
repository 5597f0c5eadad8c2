"""Log formats, for people and for machines. Both leave out secrets and contact details.

The settings import this, so it may not import models.
"""

import logging
import re
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from rogue_common.redaction import URL_PASSWORD, UUID, Redaction, process_secrets

HIDDEN = "[hidden]"
# Hiding every "rogue" because it is someone's password would give the password away.
_SHORTEST_SECRET = 6

# An operator needs to see which server is meant.
_ADDRESS = re.compile(r"(?<![\w.@])(\d{1,3}(?:\.\d{1,3}){3})(?!\.?\d)")
# Each keeps its first group and hides the rest.
_SECRET_SHAPES = [
    URL_PASSWORD,
    # A long, random part of a path. A game's id opens nothing, and helps to find a fault.
    re.compile(rf"(/)(?!{UUID}\b)(?=[\w-]*[A-Z0-9])[\w-]{{20,}}+(?!\.\w)", re.ASCII),
    re.compile(r"([?&][\w.-]+=)[^\s&'\">]+"),
    re.compile(r"(\bBearer )[^\s'\"]+"),
    # PostgreSQL quotes the row that it refuses.
    re.compile(r"(DETAIL: +(?:Key|Failing row)).*"),
]


def scrubbed(text: str) -> str:
    rule = Redaction(process_secrets(_SHORTEST_SECRET), blank=lambda secret: HIDDEN)
    text = rule.without_secrets(text)
    for shape in _SECRET_SHAPES:
        text = shape.sub(rf"\1{HIDDEN}", text)
    parts = _ADDRESS.split(text)
    parts[::2] = map(rule.words, parts[::2])
    return "".join(parts)


def path_as_route(record: logging.LogRecord) -> bool:
    """Django names the path of a request that fails. Its route says as much, without a token."""
    request: Any = getattr(record, "request", None)
    if match := getattr(request, "resolver_match", None):
        record.msg = record.getMessage().replace(request.path, f"/{match.route}")
        record.args = None
    return True


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return scrubbed(super().format(record))


class Json(JsonFormatter):
    def __init__(self) -> None:
        super().__init__(
            "%(levelname)s %(name)s %(process)d %(message)s",
            rename_fields={"levelname": "level", "name": "logger", "exc_info": "traceback"},
            timestamp="time",
        )

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        log_data["time"] = log_data["time"].isoformat(timespec="milliseconds")
        return {
            name: value if isinstance(value, int | float | None) else scrubbed(str(value))
            for name, value in log_data.items()
            if name != "request"
        }
