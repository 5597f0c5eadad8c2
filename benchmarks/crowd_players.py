"""Light stand-ins for players and their model, shared by the crowd benchmarks."""

import asyncio
import contextlib
import json
import random
import resource
import subprocess
import sys
import uuid
from dataclasses import dataclass
from itertools import cycle, islice
from statistics import quantiles
from string import ascii_lowercase
from time import perf_counter
from urllib.parse import urlsplit

import psutil
from websockets.asyncio.client import connect

from benchmarks.first_answer import REPLIES, in_tokens
from tests.support.provider import MODEL, Answer, ScriptedProvider, as_event
from tests.support.rogue_up import ROGUE, RogueUp, environment, rogue_up

CASE = "wedding-cake"
REPLY = REPLIES["medium"]
TOKENS = in_tokens(REPLY).chunks
EVENTS = [as_event(token, MODEL) for token in TOKENS]
USAGE = {"prompt_tokens": 700, "completion_tokens": len(TOKENS)}
PATIENCE_SECONDS = 120
SEATED_AT_ONCE = 4
SOCKET_OPTIONS = {"proxy": None, "compression": None, "ping_interval": None, "open_timeout": 60}
# Out of reach but still on, so that every call is reserved for and settled.
RAISE_CAPS = """
from providers.models import Caps
Caps(daily_tokens=10**12, visitor_tokens=10**12).save()
"""


@dataclass
class Site:
    servers: list[RogueUp]
    provider: ScriptedProvider
    variables: dict

    @property
    def processor_seconds(self):
        return sum(sum(server.process.cpu_times()[:2]) for server in self.servers)

    @property
    def megabytes(self):
        return sum(server.process.memory_info().rss for server in self.servers) / 1e6

    def shell(self, code):
        """Run code against the site's database, and return what it prints."""
        folder = self.servers[0].data_dir.parent
        command = [*ROGUE, "shell", "-v0", "-c", code]
        variables = environment(folder, **self.variables)
        return subprocess.check_output(command, cwd=folder, env=variables, text=True)


@contextlib.contextmanager
def running_site(database=None, processes=1):
    """`rogue up`, on a provider whose first token takes 300 ms and the other 59 20 ms each."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    provider = ScriptedProvider(first_token_delay=0.3, token_delay=0.02)
    with provider, contextlib.ExitStack() as running:
        provider.respond = _respond
        variables = provider.environment | ({"DATABASE_URL": database} if database else {})
        site = Site([], provider, variables)
        for _ in range(processes):
            site.servers.append(running.enter_context(rogue_up(**variables, timeout=300)))
            variables["ROGUE_DATA_DIR"] = site.servers[0].data_dir
        site.shell(RAISE_CAPS)
        yield site


class Player:
    def __init__(self, game_id, socket):
        self.game_id, self.socket = game_id, socket
        self.asked = 0

    @classmethod
    async def seated(cls, server):
        body = {"game": "interrogation", "scenario": CASE}
        async with _posted(f"{server.url}/api/sessions", body) as reader:
            await reader.readuntil(b"\r\n\r\n")
            seat = json.loads(await reader.readuntil(b"}"))
        if "socket" not in seat:
            raise RuntimeError(f"No seat was given: {seat}")
        player = cls(seat["id"], await connect(server.ws_url + seat["socket"], **SOCKET_OPTIONS))
        await player.until('"type": "state"')
        return player

    async def ask(self):
        """The question, when it was sent, and when the first text of its answer came."""
        self.asked += 1
        text, sent = f"Did you see {_a_name()} come in after the baker had left?", perf_counter()
        await self._act(kind="ask", to="AB"[self.asked % 2], text=text)
        frame = await self.until('"type": "delta"', '"kind": "answer"')
        first_text = perf_counter()
        if frame["type"] == "delta":
            frame = await self.until('"kind": "answer"')
        if not frame["text"].startswith(REPLY):
            raise RuntimeError(f"The answer was changed: {frame}")
        return text, sent, first_text

    async def decide(self):
        """Seconds from the verdict to the reveal."""
        sent = perf_counter()
        await self._act(kind="verdict", accused="A", confidence=70)
        await self.until('"type": "reveal"')
        return perf_counter() - sent

    async def until(self, *marks):
        """The next frame that holds one of these. The others are not worth decoding."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                frame = await self.socket.recv()
                troubles = ('"type": "error"', '"kind": "failure"', '"stalled": true')
                if any(trouble in frame for trouble in troubles):
                    raise RuntimeError(f"The game went wrong: {frame}")
                if any(mark in frame for mark in marks):
                    return json.loads(frame)

    async def _act(self, **action):
        frame = {"type": "act", "id": uuid.uuid4().hex, "action": action}
        await self.socket.send(json.dumps(frame))


@contextlib.asynccontextmanager
async def seated(site, count):
    door = asyncio.Semaphore(SEATED_AT_ONCE)

    async def enter(server):
        async with door:
            return await Player.seated(server)

    players = await asyncio.gather(*map(enter, islice(cycle(site.servers), count)))
    try:
        yield players
    finally:
        for player in players:
            player.socket.transport.abort()


@contextlib.asynccontextmanager
async def at_a_bare_relay(provider, count):
    """The relay's process and its players. One has asked already, as `warm_up` does for Rogue."""
    command = [sys.executable, "-m", "benchmarks.bare_relay", provider.base_url]
    with psutil.Popen(command, stdout=subprocess.PIPE) as relay:
        try:
            url = f"ws://127.0.0.1:{int(relay.stdout.readline())}/"
            players = [Player("", await connect(url, **SOCKET_OPTIONS)) for _ in range(count)]
            await players[0].ask()
            yield relay, players
        finally:
            relay.kill()


async def warm_up(site):
    """A game on each process, so that no figure includes what is loaded only once."""
    async with seated(site, len(site.servers)) as players:
        for player in players:
            await player.ask()
            await player.decide()
            await player.until('"status": "finished"')


async def straight_from(provider):
    """The baseline: seconds to the first token with no Rogue in between."""
    sent = perf_counter()
    body = {"model": MODEL, "messages": [{"role": "user", "content": "Who came in?"}]}
    async with _posted(f"{provider.base_url}/chat/completions", body) as reader:
        await reader.readuntil(b"data: ")
        return perf_counter() - sent


def percentile(values, rank):
    return quantiles(values, n=100, method="inclusive")[rank - 1]


def spread(seconds):
    median, high = (1000 * percentile(seconds, rank) for rank in (50, 95))
    return f"median {median:,.1f} ms, p95 {high:,.1f} ms, slowest {1000 * max(seconds):,.0f} ms"


def _respond(body):
    """Only the judge is asked for JSON. No two answers are alike, or a cache would flatter us."""
    if "response_format" in body:
        return {"lies": []}
    return Answer(chunks=[*EVENTS[:-1], f"{TOKENS[-1]} Ask {_a_name()}."], usage=USAGE)


def _a_name():
    return "".join(random.choices(ascii_lowercase, k=8))


@contextlib.asynccontextmanager
async def _posted(url, body):
    address, data = urlsplit(url), json.dumps(body)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    head = f"POST {address.path} HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Length: {len(data)}"
    writer.write(f"{head}\r\n\r\n{data}".encode())
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            yield reader
    finally:
        writer.close()
