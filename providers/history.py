"""Stores a game's shared history once, so that the ledger grows with the game and not its square.

Each prompt repeats most of an earlier one. When a call ends, its request is replaced by a JSON list
of parts: text of its own, and `[call, start, length]` for a passage of an earlier request. Only
requests of the same owner are quoted, so that erasing a game takes every copy and harms no other.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from providers import request as shapes
from providers.models import ModelCall

Passage = tuple[int, int, int]

# No more calls than this are read to store one. Beyond them, the history is stored once more.
READ_AT_MOST = 400
# Enough of the latest requests to hold the last of each seat at a table.
QUOTED_AT_MOST = 16
SHORTEST_PASSAGE = 40
# In a request's JSON: where a line, a quotation or a message may begin.
_BOUNDARY = re.compile(r'\\n|"')


class Requests:
    """Rebuilds one owner's requests, which must be added in the order of their calls."""

    def __init__(self) -> None:
        self.texts: dict[int, str] = {}

    def add(self, pk: int, request: str, parts: str) -> str:
        """The request as it was sent. It is empty if what it quotes is gone."""
        with suppress(KeyError):
            self.texts[pk] = request or "".join(map(self._text_of, json.loads(parts or "[]")))
        return self.texts.get(pk, "")

    def _text_of(self, part: str | Passage) -> str:
        if isinstance(part, str):
            return part
        pk, start, length = part
        return self.texts[pk][start : start + length]


def request_of(call: ModelCall) -> str:
    """The request as it was sent, byte for byte."""
    if call.request or not call.request_parts:
        return call.request
    return _before(call, limit=None).add(call.pk, call.request, call.request_parts)


def messages_of(call: ModelCall) -> shapes.Messages:
    """What the model was told. An erased call has nothing, and an import may hold anything."""
    try:
        return shapes.messages_of(json.loads(request_of(call)))
    except (ValueError, TypeError, KeyError):
        return []


def stored_form(call: ModelCall) -> dict[str, str]:
    """The fields that replace a call's whole request, if it repeats enough to be worth it."""
    if not call.request:
        return {}
    earlier = _before(call, limit=READ_AT_MOST).texts
    latest = dict(list(reversed(earlier.items()))[:QUOTED_AT_MOST])
    parts = json.dumps([*_split(call.request, latest)], ensure_ascii=False, separators=(",", ":"))
    return {"request": "", "request_parts": parts} if len(parts) < len(call.request) else {}


def _before(call: ModelCall, limit: int | None) -> Requests:
    calls = ModelCall.objects.filter(owner=call.owner, pk__lt=call.pk).order_by("-pk")
    # A request is final, and so can be quoted, only when its call has ended.
    calls = calls.exclude(outcome=ModelCall.UNFINISHED)
    requests = Requests()
    for row in reversed(list(calls.values_list("pk", "request", "request_parts")[:limit])):
        requests.add(*row)
    return requests


def _split(text: str, sources: Mapping[int, str]) -> Iterator[str | Passage]:
    done = at = 0
    while sources and at + SHORTEST_PASSAGE <= len(text):
        if passage := max(_passages(text, at, sources), key=lambda found: found[2], default=None):
            if done < at:
                yield text[done:at]
            yield passage
            done = at = at + passage[2]
        else:
            boundary = _BOUNDARY.search(text, at)
            at = boundary.end() if boundary else len(text)
    if done < len(text):
        yield text[done:]


def _passages(text: str, at: int, sources: Mapping[int, str]) -> Iterator[Passage]:
    """From each source that has one, a passage that equals the text from `at` on."""
    opening = text[at : at + SHORTEST_PASSAGE]
    for pk, source in sources.items():
        if (start := source.find(opening)) >= 0:
            length, step = len(opening), 1024
            while step:
                more = text[at + length : at + length + step]
                if more and source.startswith(more, start + length):
                    length += len(more)
                else:
                    step //= 2
            yield pk, start, length
