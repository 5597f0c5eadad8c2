"""Sends one request and reads what comes back. The SDK validates nothing, so nor is it trusted."""

import json
import time
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2

from providers import faults
from providers.apis import Api
from providers.apis.base import Tokens, mapping
from providers.clients import CONNECT_SECONDS, Route, kept_client
from providers.errors import Kind, ProviderError
from providers.reasoning import ThoughtSplitter
from providers.request import Request, estimate_prompt, messages_of
from providers.text import storable
from providers.transport import Body

# A reply has run away at about four times its limit. A token is some four characters and one event.
CHARS_A_TOKEN, EVENTS_A_TOKEN, LEEWAY = 16, 4, 1000

# ValueError is broken JSON or UTF-8, or a number too long for Python.
_WIRE_ERRORS = (httpx2.HTTPError, ValueError, RecursionError)


class Exchange:
    """One request, and as much of its reply as has arrived."""

    def __init__(self, api: Api, request: Request) -> None:
        self.api, self.request = api, request
        self.body = api.body(request)
        self.room = api.room(request)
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
        self._events = 0
        self.start_clock()

    def start_clock(self) -> None:
        self._clock = time.monotonic()

    @property
    def elapsed_ms(self) -> int:
        return round((time.monotonic() - self._clock) * 1000)

    @property
    def estimated_prompt_tokens(self) -> int:
        return estimate_prompt(messages_of(self.body))

    @property
    def tokens(self) -> Tokens:
        return self.api.tokens(self.usage)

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

    @property
    def has_thought(self) -> bool:
        unseen = self.finish_reason == "length" and not self.content
        return bool(self.reasoning or self.tokens.reasoning or unseen)

    @property
    def may_be_thinking(self) -> bool:
        """Whether a closing tag could yet show that the speech so far was thought.

        Some chat templates put the opening tag in the prompt, and only a whole reply shows that.
        """
        omits, splitter = self.api.model.omits_think_tag, self.splitter
        if self._thoughts or splitter.saw_opening or splitter.opening_was_missing:
            return False
        if omits:
            return True
        is_a_form = self.request.schema is not None and self.content[:9].lstrip()[:1] in {"{", "`"}
        is_asked_to = bool(self.request.thinking) and self.api.has_thinking_channel
        return (omits is None or is_asked_to) and not (is_a_form or self.api.keeps_thoughts_apart)

    def add_text(self, text: str) -> None:
        """Whatever the provider, a reply's words come in here, and its thoughts below."""
        if text:
            self.content += text
            self.splitter.feed(text)

    def add_thoughts(self, text: str) -> None:
        self._thoughts += text

    async def run(
        self, route: Route, silence_seconds: float, on_chunk: Callable[[], Awaitable[None]]
    ) -> None:
        self.weights = route.weights
        try:
            await self._run(route, silence_seconds, on_chunk)
        except ProviderError as error:
            is_bare = not (urlsplit(route.base_url).path or self.api.host)
            if is_bare and error.kind in {Kind.NOT_FOUND, Kind.PROTOCOL}:
                hint = f"{str(error).rstrip('.')}. Try adding /v1 to the base URL."
                raise ProviderError(error.kind, hint) from None
            raise

    async def _run(
        self, route: Route, silence_seconds: float, on_chunk: Callable[[], Awaitable[None]]
    ) -> None:
        sdk, timeout = self.api.sdk, httpx2.Timeout(silence_seconds, connect=CONNECT_SECONDS)
        try:
            client = kept_client(self.api.new_client, route.base_url, route.key)
            # `post` sends the body untouched, so the ledger's copy is exact.
            stream = await client.post(
                self.api.path,
                body=self.body,
                options={"timeout": timeout},
                cast_to=object,
                stream=True,
                stream_cls=sdk.AsyncStream[object],
            )
            self.accepted = True
            async with stream:
                await self._read_stream(stream, on_chunk)
        except (sdk.APIError, *_WIRE_ERRORS) as error:
            fault = faults.from_exception(error, sdk, started=self.accepted)
            # After the finish reason, a broken line costs only the token counts.
            if not (self.finish_reason and fault.kind in {Kind.CUT, Kind.TIMEOUT}):
                raise fault from None
        finally:
            self.splitter.finish()

    async def _read_stream(self, stream: Any, on_chunk: Callable[[], Awaitable[None]]) -> None:
        content_type = stream.response.headers.get("content-type", "").lower()
        if "application/json" in content_type or "html" in content_type:
            self._read_whole(await stream.response.aread())
            return
        body: Body = stream.response.extensions["body"]
        async for event in stream:
            self.api.read(mapping(event), self)
            if not self._measure():
                return
            # The first token is never kept waiting, since the ledger has its time.
            body.gathers = self.first_token_ms is not None and not self.finish_reason
            await on_chunk()

    def _read_whole(self, body: bytes) -> None:
        """Some servers answer a request for a stream with one JSON document, or a web page."""
        try:
            document = mapping(json.loads(body))
        except ValueError:
            document = {}
        if document.get("error"):
            raise faults.from_body(document["error"])
        self.api.read_whole(document, self)
        self._measure()

    def _measure(self) -> bool:
        """Runs after every event, even one that holds no words. False if reading should stop."""
        self._events += 1
        size = len(self.content) + len(self._thoughts) + len(self.refusal)
        if size and self.first_token_ms is None:
            self.first_token_ms = self.elapsed_ms
        limit = self.request.max_tokens + self.room
        most_speech = LEEWAY + CHARS_A_TOKEN * self.request.max_tokens
        is_too_long = size > LEEWAY + CHARS_A_TOKEN * limit
        talks_on = len(self.splitter.speech) > most_speech and not self.may_be_thinking
        if talks_on or (is_too_long and not self.splitter.ended):
            raise ProviderError(Kind.LENGTH, f"The reply ran away: {size:,} characters.")
        if not is_too_long and self._events <= LEEWAY + EVENTS_A_TOKEN * limit:
            return True
        if not (self.finish_reason or self.splitter.ended):
            raise ProviderError(Kind.CUT, f"The stream ran away: {self._events:,} events.")
        # The reply itself was whole.
        self.finish_reason = self.finish_reason or "stop"
        return False
