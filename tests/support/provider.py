"""A scripted OpenAI-compatible server on loopback, for tests and benchmarks.

    with ScriptedProvider() as provider:
        provider.script("Hello.", {"vote": "A"}, Fault(500), Answer("Slowly.", token_delay=0.1))
        provider.respond = lambda body: "What it says once the script has run out."

It speaks bare HTTP/1.1 from a thread of its own, so that it can misbehave in any way.
"""

import asyncio
import contextlib
import io
import json
import re
import threading
import time
import wave
from collections import deque
from dataclasses import dataclass, field

import pytest

MODEL = "scripted"
SAMPLE_RATE = 24_000


class Gate:
    """Holds a reply after `after` tokens until `release()`. `reached` is set once it waits."""

    def __init__(self, after=1):
        self.after = after
        self.reached = threading.Event()
        self.abandoned = threading.Event()
        self._released = threading.Event()

    def release(self):
        self._released.set()

    async def wait(self, seconds=10):
        """Wait, on any loop, until the reply is being held."""
        assert await asyncio.to_thread(self.reached.wait, seconds), "no reply reached the gate"

    async def hold(self, reader):
        self.reached.set()
        while not self._released.is_set():
            if reader.at_eof() or reader.exception():
                self.abandoned.set()
                raise ConnectionResetError
            await asyncio.sleep(0.005)


@dataclass
class Answer:
    """A streamed reply, a word to a token.

    `chunks` replaces the words. Each is a piece of content (str), a delta (dict), a whole event
    (a dict with "choices" or "error"), or bytes to send as they are.
    """

    text: str = ""
    reasoning: str = ""
    chunks: list | None = None
    finish_reason: str | None = "stop"
    usage: dict | bool = True
    first_token_delay: float | None = None
    token_delay: float | None = None
    gate: Gate | None = None
    cut_after: int | None = None

    def tokens(self):
        if self.chunks is not None:
            return self.chunks
        thoughts = [{"reasoning_content": word} for word in words(self.reasoning)]
        return thoughts + words(self.text)


@dataclass
class Fault:
    """An HTTP error in OpenAI's form, or with `body` any other whole response."""

    status: int = 500
    message: str = "Scripted fault."
    code: str | None = None
    type: str | None = None
    headers: dict = field(default_factory=dict)
    body: dict | list | str | None = None


@dataclass
class Received:
    """A request. The times are `time.perf_counter()` readings."""

    path: str
    headers: dict
    raw: bytes
    body: dict
    received_at: float
    first_token_at: float | None = None

    @property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body["messages"])


class ScriptedProvider:
    def __init__(
        self, *, first_token_delay=0.0, token_delay=0.0, speech_delay=0.0, speech_delay_per_char=0.0
    ):
        self.first_token_delay = first_token_delay
        self.token_delay = token_delay
        self.speech_delay = speech_delay
        self.speech_delay_per_char = speech_delay_per_char
        self.respond = lambda body: "This is a scripted reply."
        # The categories that a text is flagged for, or a Fault.
        self.moderate = lambda text: []
        self.requests = []
        self.moderation_requests = []
        self.speech_requests = []
        self._script = deque()
        self._errors = []

    def script(self, *replies):
        """Queue chat replies: text, a dict to send as JSON, Answer, Fault, or a function of the
        request's body that gives one of those."""
        self._script.extend(replies)

    @property
    def environment(self):
        """What makes another process use this provider."""
        return {"OPENAI_BASE_URL": self.base_url, "ROGUE_MODEL": MODEL}

    def __enter__(self):
        ready = threading.Event()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._serve(ready)), name="provider", daemon=True
        )
        self._thread.start()
        assert ready.wait(10), "the scripted provider did not start"
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(10)
        if self._errors:
            raise self._errors[0]

    async def _serve(self, ready):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._connection, "127.0.0.1", 0, backlog=2048)
        self.base_url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"
        ready.set()
        await self._stop.wait()
        server.close()

    async def _connection(self, reader, writer):
        gone = (ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError)
        try:
            with contextlib.suppress(*gone):
                while True:
                    await self._handle(await _read_request(reader), reader, writer)
                    await writer.drain()
        except Exception as error:
            # A broken `respond` fails its test instead of passing for a provider's fault.
            self._errors.append(error)
        finally:
            writer.close()

    async def _handle(self, request, reader, writer):
        if request.path == "/v1/chat/completions":
            self.requests.append(request)
            reply = self._script.popleft() if self._script else self.respond
            reply = reply(request.body) if callable(reply) else reply
            if isinstance(reply, dict):
                reply = json.dumps(reply)
            if isinstance(reply, Fault):
                send_fault(writer, reply)
            else:
                answer = Answer(reply) if isinstance(reply, str) else reply
                await self._stream(answer, request, reader, writer)
        elif request.path == "/v1/audio/speech":
            self.speech_requests.append(request)
            length = len(request.body["input"])
            await asyncio.sleep(self.speech_delay + self.speech_delay_per_char * length)
            _send(writer, 200, "audio/wav", _silence(seconds=0.01 * length))
        elif request.path == "/v1/moderations":
            self.moderation_requests.append(request)
            self._judge(request.body, writer)
        else:
            send_fault(writer, Fault(404, f"No route {request.path}."))

    def _judge(self, body, writer):
        texts = body["input"] if isinstance(body["input"], list) else [body["input"]]
        findings = [self.moderate(text) for text in texts]
        if faults := [found for found in findings if isinstance(found, Fault)]:
            send_fault(writer, faults[0])
            return
        results = [
            {"flagged": bool(found), "categories": dict.fromkeys(found, True)} for found in findings
        ]
        reply = {"id": "scripted", "model": body.get("model", MODEL), "results": results}
        _send(writer, 200, "application/json", json.dumps(reply).encode())

    async def _stream(self, answer, request, reader, writer):
        def send(item):
            data = as_event(item, request.body["model"])
            writer.write(b"%x\r\n%s\r\n" % (len(data), data))

        first, each = answer.first_token_delay, answer.token_delay
        first = self.first_token_delay if first is None else first
        each = self.token_delay if each is None else each
        writer.write(
            b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
            b"transfer-encoding: chunked\r\n\r\n"
        )
        tokens = answer.tokens()
        ending = [{"choices": [{"index": 0, "delta": {}, "finish_reason": answer.finish_reason}]}]
        if answer.usage and request.body.get("stream_options", {}).get("include_usage"):
            counted = {
                "prompt_tokens": len(words(request.prompt)),
                "completion_tokens": len(tokens),
            }
            ending.append(
                {"choices": [], "usage": counted if answer.usage is True else answer.usage}
            )
        for sent, item in enumerate([*tokens, *ending, b"data: [DONE]\n\n"]):
            if answer.gate and sent == min(answer.gate.after, len(tokens)):
                await answer.gate.hold(reader)
            if sent == answer.cut_after or writer.is_closing():
                raise ConnectionResetError
            # Paced from the request, so that a busy machine's delays do not add up.
            due = request.received_at + first + each * min(sent, max(len(tokens) - 1, 0))
            if (wait := due - time.perf_counter()) > 0:
                await asyncio.sleep(wait)
            request.first_token_at = request.first_token_at or time.perf_counter()
            send(item)
        writer.write(b"0\r\n\r\n")


def words(text):
    return re.findall(r"\s*\S+|\s+", text)


def as_event(item, model):
    if isinstance(item, bytes):
        return item
    if isinstance(item, str):
        item = {"content": item}
    if "choices" not in item and "error" not in item:
        item = {"choices": [{"index": 0, "delta": item, "finish_reason": None}]}
    event = {"id": "scripted", "object": "chat.completion.chunk", "model": model, **item}
    return f"data: {json.dumps(event)}\n\n".encode()


async def _read_request(reader):
    start, *lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").strip().split("\r\n")
    headers = {name.lower(): value.strip() for name, value in (x.split(":", 1) for x in lines)}
    raw = await reader.readexactly(int(headers.get("content-length", 0)))
    return Received(start.split()[1], headers, raw, json.loads(raw or "{}"), time.perf_counter())


def _send(writer, status, content_type, body, headers=None):
    headers = {"content-type": content_type, "content-length": len(body), **(headers or {})}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    writer.write(f"HTTP/1.1 {status} Scripted\r\n{head}\r\n".encode() + body)


def send_fault(writer, fault):
    body = fault.body
    if body is None:
        body = {"error": {"message": fault.message, "code": fault.code, "type": fault.type}}
    if isinstance(body, str):
        _send(writer, fault.status, "text/html", body.encode(), fault.headers)
    else:
        _send(writer, fault.status, "application/json", json.dumps(body).encode(), fault.headers)


def _silence(seconds):
    file = io.BytesIO()
    with wave.open(file, "wb") as clip:
        clip.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        clip.writeframes(bytes(2 * int(SAMPLE_RATE * seconds)))
    return file.getvalue()


@pytest.fixture
def provider(settings, monkeypatch):
    """A scripted provider that `default_model()` points at, with short waits between retries."""
    monkeypatch.setattr("providers.chat.BACKOFF_SECONDS", 0.002)
    monkeypatch.setattr("providers.patience.WAITS_SECONDS", (0.01, 0.01))
    with ScriptedProvider() as scripted:
        settings.OPENAI_BASE_URL = scripted.base_url
        settings.ROGUE_MODEL = MODEL
        yield scripted
