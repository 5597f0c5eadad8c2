"""What the stand-ins share: a script, a token limit, a prompt cache and a bill."""

import json
import os
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple
from unittest import mock

from providers.apis import api_of
from providers.models import Endpoint, LanguageModel
from tests.support.filling import fill_schema
from tests.support.provider import Fault, Gate, ScriptedProvider, send_fault, words

THOUGHTS = "Weighing what the others know."
# Tokens of thinking, of which a reply shows a summary at most.
BRIEFLY, AT_LENGTH = 200, 1500


class Ending(Enum):
    DONE = auto()
    LENGTH = auto()
    REFUSAL = auto()
    FILTER = auto()
    # An error in mid-stream, after the status 200.
    ERROR = auto()
    # The connection closes.
    DROP = auto()


class Trouble(Enum):
    """An HTTP error, which each provider words in its own way."""

    BUSY = auto()
    NO_CREDIT = auto()
    SPEND_LIMIT = auto()
    BAD_KEY = auto()
    NO_MODEL = auto()


@dataclass
class Say:
    """What the model would write, given room. It thinks only if the request lets it."""

    text: str
    ending: Ending = Ending.DONE
    thinking_tokens: int | None = None
    # Holds the stream before its end.
    gate: Gate | None = None


class Prices(NamedTuple):
    """US dollars per million tokens."""

    input: str = "0"
    cache_read: str = "0"
    cache_write: str = "0"
    output: str = "0"


@dataclass
class Ask:
    """A request, as the provider understood it."""

    body: dict
    # The prompt, a text for each message or block.
    blocks: list
    limit: int | None
    schema: dict | None = None
    thinking_tokens: int = 0
    shows_thoughts: bool = True
    # The prefixes to cache, as counts of blocks. None means that caching is automatic.
    breakpoints: list | None = None

    @property
    def model(self):
        return self.body["model"]

    @property
    def prompt(self):
        return "\n".join(self.blocks)

    @property
    def form(self):
        """The schema that is enforced, or else one that the last message spells out."""
        if self.schema:
            return self.schema
        last = self.blocks[-1]
        start = last.find('{"type": "object"')
        return json.JSONDecoder().raw_decode(last, start)[0] if start >= 0 else None


@dataclass
class Output:
    """What came of a request. A token is a word."""

    thoughts: list
    words: list
    ending: Ending
    prompt_tokens: int
    cache_read: int
    cache_write: int
    thinking_tokens: int
    cost: Decimal = Decimal(0)

    @property
    def uncached(self):
        return self.prompt_tokens - self.cache_read - self.cache_write

    @property
    def tokens(self):
        return self.thinking_tokens + len(self.words)


class Rejected(Exception):
    """Carries the Fault with which a request is turned down."""


class StandIn(ScriptedProvider):
    """A subclass reads a request (`read`), words its errors (`error`) and streams (`events`)."""

    name: str
    root = "/v1"
    route = "/chat/completions"
    # Their prices by ID. The first is the one that tests use unless they name another.
    models: dict
    # The status and words of each Trouble.
    troubles: dict
    shortest_cached = 1024

    def __init__(self):
        super().__init__()
        self.key = f"key-of-{self.name}-{id(self):x}"
        self.key_variable = f"STAND_IN_{self.name.upper()}_KEY"
        self.respond = lambda ask: fill_schema(ask.form)
        self.asks, self.outputs, self.rejections = [], [], []
        self._cache = set()
        self._environment = mock.patch.dict(os.environ, {self.key_variable: self.key})

    def __enter__(self):
        super().__enter__()
        self.base_url = self.base_url.removesuffix("/v1") + self.root
        self._environment.start()
        return self

    def __exit__(self, *exception):
        self._environment.stop()
        super().__exit__(*exception)

    @property
    def bill(self):
        return sum(output.cost for output in self.outputs)

    def add_model(self, model_id=None, **fields):
        """The rows that the admin would make, with list prices where Rogue knows none."""
        model_id = model_id or next(iter(self.models))
        prices = self.models.get(model_id, Prices())
        endpoint, _ = Endpoint.objects.get_or_create(
            name=self.name,
            provider=self.name,
            base_url=self.base_url,
            key_variable=self.key_variable,
        )
        listed = {
            "name": model_id.rpartition("/")[2].replace(".", "-").replace(":", "-"),
            "input_price": Decimal(prices.input),
            "cached_input_price": Decimal(prices.cache_read),
            "output_price": Decimal(prices.output),
        }
        identity = {"endpoint": endpoint, "model_id": model_id}
        first = api_of(LanguageModel(**identity)).first_settings()
        return LanguageModel.objects.create(**identity | listed | first | fields)

    def read(self, body):
        raise NotImplementedError

    def error(self, status, message, code=None):
        raise NotImplementedError

    def events(self, ask, output):
        """Those that carry the reply, and those that end it, as two lists of bytes."""
        raise NotImplementedError

    def has_key(self, headers):
        return headers.get("authorization") == f"Bearer {self.key}"

    def reject(self, message, code=None):
        raise Rejected(Fault(400, body=self.error(400, message, code)))

    def decide(self, ask, say):
        """The provider's last word on what the model would write."""
        return say

    def cost(self, ask, output):
        counts = output.uncached, output.cache_read, output.cache_write, output.tokens
        prices = map(Decimal, self.models[ask.model])
        return sum(count * price for count, price in zip(counts, prices, strict=True)) / 10**6

    async def _handle(self, request, reader, writer):
        self.requests.append(request)
        try:
            ask, say = self._accept(request)
        except Rejected as rejected:
            self.rejections.append(rejected.args[0])
            send_fault(writer, rejected.args[0])
            return
        output = self._generate(ask, say)
        reply, ending = self.events(ask, output)
        writer.write(
            b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
            b"transfer-encoding: chunked\r\n\r\n"
        )
        writer.write(_chunked(reply))
        if say.gate:
            await say.gate.hold(reader)
        if output.ending == Ending.DROP:
            raise ConnectionResetError
        writer.write(_chunked(ending) + b"0\r\n\r\n")

    def _accept(self, request):
        if request.path != self.root + self.route:
            raise Rejected(Fault(404, body=self.error(404, f"No route {request.path}.")))
        if not self.has_key(request.headers):
            self._raise(Trouble.BAD_KEY)
        if request.body.get("model") not in self.models:
            self._raise(Trouble.NO_MODEL)
        assert request.body.get("stream") is True, "the stand-ins only stream"
        ask = self.read(request.body)
        self.asks.append(ask)
        say = self._script.popleft() if self._script else self.respond
        say = say(ask) if callable(say) else say
        if isinstance(say, Trouble):
            self._raise(say)
        if isinstance(say, Fault):
            raise Rejected(say)
        if isinstance(say, dict):
            say = json.dumps(say)
        return ask, self.decide(ask, Say(say) if isinstance(say, str) else say)

    def _raise(self, trouble):
        status, *wording = self.troubles[trouble]
        headers = {"retry-after": "0"} if trouble == Trouble.BUSY else {}
        raise Rejected(Fault(status, body=self.error(status, *wording), headers=headers))

    def _generate(self, ask, say):
        """Thinking and speech share one limit, and thinking goes first."""
        wanted = ask.thinking_tokens and (say.thinking_tokens or ask.thinking_tokens)
        whole = words(say.text)
        limit = ask.limit or wanted + len(whole)
        thinking = min(wanted, limit)
        said = whole[: limit - thinking]
        output = Output(
            words(THOUGHTS) if thinking and ask.shows_thoughts else [],
            said,
            Ending.LENGTH if wanted + len(whole) > limit else say.ending,
            _tokens(ask.blocks),
            *self._use_cache(ask),
            thinking,
        )
        output.cost = self.cost(ask, output)
        self.outputs.append(output)
        return output

    def _use_cache(self, ask):
        """The tokens read from the cache and written to it. Only whole prefixes match."""
        ends = range(1, len(ask.blocks) + 1) if ask.breakpoints is None else ask.breakpoints
        ends = [end for end in ends if _tokens(ask.blocks[:end]) >= self.shortest_cached]
        last = max(ends, default=0)
        prefixes = [(ask.model, *ask.blocks[:end]) for end in range(last + 1)]
        hit = max((end for end, each in enumerate(prefixes) if each in self._cache), default=0)
        self._cache.update(prefixes[end] for end in ends)
        return _tokens(ask.blocks[:hit]), _tokens(ask.blocks[hit:last])


def event(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


def parts(content):
    """A message's content as a list of parts, whichever way it was sent."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def unknown_keys(value, *allowed):
    return sorted(set(value).difference(*allowed))


def _tokens(blocks):
    return sum(len(block.split()) for block in blocks)


def _chunked(events):
    return b"".join(b"%x\r\n%s\r\n" % (len(each), each) for each in events)
