"""Sends one request and reads what comes back. The SDK validates nothing, so nor is it trusted."""

import json
import time
from collections.abc import Awaitable, Callable
from typing import Any

import httpx2
import openai

from providers import faults
from providers.clients import CONNECT_SECONDS, Route, client_with_room
from providers.errors import Kind, ProviderError
from providers.reasoning import ThoughtSplitter
from providers.request import estimate_prompt
from providers.text import storable

MAX_REPLY_CHARS = 500_000

# ValueError is broken JSON or UTF-8, or a number too long for Python.
_WIRE_ERRORS = (openai.APIError, httpx2.HTTPError, ValueError, RecursionError)


class Exchange:
    """One request, and as much of its reply as has arrived."""

    def __init__(self, body: dict[str, Any]) -> None:
        self.body = body
        self.content = ""
        self.refusal = ""
        self.finish_reason = ""
        self.served_by = ""
        self.weights = ""
        self.usage: dict[str, Any] = {}
        self.splitter = ThoughtSplitter()
        self.accepted = False
        self.first_token_ms: int | None = None
        self._thoughts = ""
        self.start_clock()

    def start_clock(self) -> None:
        self._clock = time.monotonic()

    @property
    def elapsed_ms(self) -> int:
        return round((time.monotonic() - self._clock) * 1000)

    @property
    def estimated_prompt_tokens(self) -> int:
        return estimate_prompt(self.body["messages"])

    @property
    def speech(self) -> str:
        speech = self.splitter.speech
        # The other half of an emoji may come in the next chunk.
        if not self.finish_reason and "\ud800" <= speech[-1:] <= "\udbff":
            speech = speech[:-1]
        return storable(speech).strip()

    @property
    def reasoning(self) -> str:
        # llama.cpp can send the same thoughts both ways.
        both = dict.fromkeys([self._thoughts.strip(), self.splitter.thoughts.strip()])
        return storable("\n\n".join(both)).strip()

    async def run(
        self, route: Route, silence_seconds: float, on_chunk: Callable[[], Awaitable[None]]
    ) -> None:
        self.weights = route.weights
        with client_with_room(route) as client:
            await self._run(client, silence_seconds, on_chunk)

    async def _run(
        self,
        client: openai.AsyncOpenAI,
        silence_seconds: float,
        on_chunk: Callable[[], Awaitable[None]],
    ) -> None:
        timeout = httpx2.Timeout(silence_seconds, connect=CONNECT_SECONDS)
        try:
            # `post` sends the body untouched, so the ledger's copy is exact.
            stream = await client.post(
                "/chat/completions",
                body=self.body,
                options={"timeout": timeout},
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            self.accepted = True
            async with stream:
                content_type = stream.response.headers.get("content-type", "").lower()
                if "application/json" in content_type or "html" in content_type:
                    self._read_whole(await stream.response.aread())
                else:
                    async for chunk in stream:
                        self._read(chunk, "delta")
                        await on_chunk()
        except _WIRE_ERRORS as error:
            fault = faults.from_exception(error, started=self.accepted)
            # After the finish reason, a broken line costs only the token counts.
            if not (self.finish_reason and fault.kind in {Kind.CUT, Kind.TIMEOUT}):
                raise fault from None
        finally:
            self.splitter.finish()

    def _read_whole(self, body: bytes) -> None:
        """Some servers answer a request for a stream with one JSON document, or a web page."""
        try:
            document = _mapping(json.loads(body))
        except ValueError:
            document = {}
        if document.get("error"):
            raise faults.from_body(document["error"])
        if not document.get("choices"):
            raise ProviderError(Kind.PROTOCOL, "The answer is not a chat completion.")
        self._read(document, "message")

    def _read(self, chunk: object, part: str) -> None:
        chunk = _mapping(chunk)
        self.served_by = _string(chunk.get("model")) or self.served_by
        self.usage = _mapping(chunk.get("usage")) or self.usage
        choices = chunk.get("choices")
        choice = _mapping(choices[0]) if isinstance(choices, list) and choices else {}
        if choice.get("error"):
            raise faults.from_body(choice["error"])
        delta = _mapping(choice.get(part))
        self._thoughts += _string(delta.get("reasoning_content")) or _string(delta.get("reasoning"))
        self.refusal += _string(delta.get("refusal"))
        self._read_content(delta.get("content"))
        self.finish_reason = _string(choice.get("finish_reason")) or self.finish_reason

        size = len(self.content) + len(self._thoughts) + len(self.refusal)
        if size and self.first_token_ms is None:
            self.first_token_ms = self.elapsed_ms
        if size > MAX_REPLY_CHARS:
            raise ProviderError(Kind.PROTOCOL, f"The reply passed {MAX_REPLY_CHARS:,} characters.")

    def _read_content(self, content: object) -> None:
        # Mistral switches between a string and a list of typed parts.
        for part in content if isinstance(content, list) else [content]:
            if _mapping(part).get("type") == "thinking":
                self._thoughts += _text(_mapping(part).get("thinking"))
            elif text := _text(part):
                self.content += text
                self.splitter.feed(text)


def _text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(_text, value))
    if isinstance(value, dict) and value.get("type", "text") == "text":
        return _string(value.get("text"))
    return _string(value)


def _string(value: object) -> str:
    return value if isinstance(value, str) else ""


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
