"""Log formats, for people and for machines. Both leave out keys, passwords and tokens.

The settings import this, so it may not import models.
"""

import logging
import os
import re
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from pythonjsonlogger.json import JsonFormatter

HIDDEN = "[hidden]"
# Hiding every "rogue" because it is someone's password would give the password away.
_SHORTEST_SECRET = 6

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSW", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"(://[^/:@\s]*:)(\S{1,300})(?=@)")
_UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Each keeps its first group and hides the rest.
_SECRET_SHAPES = [
    _URL_PASSWORD,
    # A long, random part of a path. A game's id opens nothing, and helps to find a fault.
    re.compile(rf"(/)(?!{_UUID}\b)(?=[\w-]*[A-Z0-9])[\w-]{{20,}}+(?!\.\w)", re.ASCII),
    re.compile(r"([?&][\w.-]+=)[^\s&'\">]+"),
    re.compile(r"(\bBearer )[^\s'\"]+"),
    # PostgreSQL quotes the row that it refuses.
    re.compile(r"(DETAIL: +(?:Key|Failing row)).*"),
]


def scrubbed(text: str) -> str:
    for secret in sorted(_secrets(), key=len, reverse=True):
        text = text.replace(secret, HIDDEN)
    for shape in _SECRET_SHAPES:
        text = shape.sub(rf"\1{HIDDEN}", text)
    return text


def _secrets() -> set[str]:
    found = {settings.SECRET_KEY}
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name):
            found.add(value.strip())
        if in_url := _URL_PASSWORD.search(value):
            found |= {in_url[2], unquote(in_url[2])}
    return {secret for secret in found if len(secret) >= _SHORTEST_SECRET}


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
