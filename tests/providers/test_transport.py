"""Proxies, certificates and broken lines, on real sockets."""

import asyncio
import base64
import contextlib
import gc
import gzip
import socket
import ssl
import subprocess
from urllib.parse import urlsplit

import pytest

from providers import transport
from providers.clients import client_for
from providers.models import ModelCall
from tests.providers.test_speech_endpoint import CLIP, speak
from tests.support.production import program
from tests.support.provider import Answer, Gate, as_event

PASSWORD = "hunter2"
SAID = "This is a scripted reply."


async def join(reader, writer, host, port, first=b""):
    async def copy(source, target):
        with contextlib.closing(target), contextlib.suppress(OSError):
            while data := await source.read(65536):
                target.write(data)

    theirs, onward = await asyncio.open_connection(host, port)
    onward.write(first)
    await asyncio.gather(copy(reader, onward), copy(theirs, writer))


@pytest.fixture
async def serve():
    """Starts a server on a free port, and gives its address."""
    servers = []

    async def serve(handle, **options):
        async def connection(reader, writer):
            gone = (OSError, EOFError, asyncio.CancelledError)
            with contextlib.closing(writer), contextlib.suppress(*gone):
                await handle(reader, writer)

        servers.append(await asyncio.start_server(connection, "127.0.0.1", 0, **options))
        return f"127.0.0.1:{servers[-1].sockets[0].getsockname()[1]}"

    yield serve
    for server in servers:
        server.close()


class Proxy:
    """It wants a password, and notes the ports that it is asked for."""

    def __init__(self):
        self.ports = []

    async def socks5(self, reader, writer):
        """RFC 1928, with the password of RFC 1929 if the client offers one."""

        async def counted():
            return await reader.readexactly((await reader.readexactly(1))[0])

        await reader.readexactly(1)
        await counted()
        writer.write(b"\x05\x02")
        await reader.readexactly(1)
        if (await counted(), await counted()) != (b"me", PASSWORD.encode()):
            return writer.write(b"\x01\x01")
        writer.write(b"\x01\x00")
        is_named = (await reader.readexactly(4))[3] == 3
        await (counted() if is_named else reader.readexactly(4))
        self.ports.append(int.from_bytes(await reader.readexactly(2)))
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        return await join(reader, writer, "127.0.0.1", self.ports[-1])

    socks5h = socks5

    async def http(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        if base64.b64encode(f"me:{PASSWORD}".encode()) not in head:
            return writer.write(b"HTTP/1.1 407 Who are you\r\ncontent-length: 0\r\n\r\n")
        method, target = head.decode().split()[:2]
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            port, first = int(target.split(":")[1]), b""
        else:
            url = urlsplit(target)
            port, first = url.port, head.replace(target.encode(), url.path.encode())
        self.ports.append(port)
        return await join(reader, writer, "127.0.0.1", port, first)


@pytest.fixture
def remote(monkeypatch):
    """This machine's servers count as others', and the environment names no proxy."""
    monkeypatch.setattr(transport, "LOOPBACK", set())
    for name in ("no_proxy", "all_proxy", "http_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    transport._certificates.cache_clear()
    yield
    transport._certificates.cache_clear()


@pytest.fixture
async def over_tls(call, provider, serve, remote, monkeypatch, tmp_path):
    """The call goes through a TLS server, whose certificate the environment trusts."""
    options = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    command = [program("openssl"), *options.split()]
    await asyncio.to_thread(subprocess.run, command, cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    port = urlsplit(provider.base_url).port
    address = await serve(lambda *ends: join(*ends, "127.0.0.1", port), ssl=context)
    call.model.endpoint.base_url = f"https://{address}/v1"
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))


async def test_a_server_with_a_trusted_certificate_is_called(call, over_tls):
    assert (await call()).text == SAID


async def test_a_server_with_an_unknown_certificate_is_sent_nothing(
    call, provider, over_tls, monkeypatch
):
    monkeypatch.delenv("SSL_CERT_FILE")
    error = await call.failure()
    assert (error.kind, provider.requests) == ("connection", [])
    assert "certificate verify failed" in str(error)


@pytest.mark.parametrize("kind", ["http", "socks5", "socks5h"])
@pytest.mark.parametrize("variable", ["HTTPS_PROXY", "ALL_PROXY"])
async def test_a_call_goes_through_the_proxy(call, over_tls, serve, monkeypatch, variable, kind):
    proxy = Proxy()
    monkeypatch.setenv(variable, f"{kind}://me:{PASSWORD}@{await serve(getattr(proxy, kind))}")
    assert (await call()).text == SAID
    assert proxy.ports == [urlsplit(call.model.endpoint.base_url).port]


async def test_a_call_without_tls_goes_through_a_proxy_written_without_a_scheme(
    call, remote, serve, monkeypatch
):
    proxy = Proxy()
    monkeypatch.setenv("HTTP_PROXY", f"me:{PASSWORD}@{await serve(proxy.http)}")
    assert (await call()).text == SAID
    assert len(proxy.ports) == 1


async def test_realtime_speech_goes_through_a_socks_proxy(
    realtime_api, transactional_db, remote, serve, monkeypatch
):
    proxy = Proxy()
    monkeypatch.setenv("HTTP_PROXY", f"socks5://me:{PASSWORD}@{await serve(proxy.socks5)}")
    assert await speak() == CLIP
    assert len(proxy.ports) == 1


@pytest.mark.parametrize("kind", ["http", "socks5"])
@pytest.mark.parametrize("fault", ["refuses", "hangs up", "speaks nonsense", "is down"])
async def test_a_faulty_proxy_is_a_connection_failure_that_keeps_its_password(
    call, provider, over_tls, serve, monkeypatch, kind, fault
):
    async def misbehave(reader, writer):
        await reader.read(1000)
        writer.write(b"" if fault == "hangs up" else b"Good morning.\r\n\r\n")

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = await serve(getattr(Proxy(), kind) if fault == "refuses" else misbehave)
        if fault == "is down":
            address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("ALL_PROXY", f"{kind}://me:swordfish@{address}")
        error = await call.failure()
    assert (error.kind, provider.requests) == ("connection", [])
    assert "swordfish" not in str(error)


async def test_a_proxy_that_cannot_be_used_is_named(call, remote, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:{PASSWORD}@127.0.0.1")
    error = await call.failure()
    assert "ALL_PROXY" in str(error)
    assert PASSWORD not in str(error)


async def test_a_host_in_no_proxy_is_called_directly(call, remote, serve, monkeypatch):
    proxy = Proxy()
    monkeypatch.setenv("ALL_PROXY", f"socks5://me:{PASSWORD}@{await serve(proxy.socks5)}")
    monkeypatch.setenv("NO_PROXY", "example.org, 127.0.0.1")
    assert ((await call()).text, proxy.ports) == (SAID, [])


@pytest.mark.parametrize(
    ("no_proxy", "exempt", "other"),
    [
        ("10.0.0.0/8", "http://10.1.2.3:8000", "http://11.1.2.3:8000"),
        ("fd00::/8", "http://[fd00::1]:8000", "http://10.1.2.3"),
        ("[fd00::1]", "http://[fd00::1]:8000", "http://[fd00::2]:8000"),
        ("[fd00::1]:8000", "http://[fd00::1]:8000", "http://[fd00::1]:8001"),
        ("*.Lab.example", "https://gpu.lab.example", "https://gpulab.example"),
        (".lab.example", "https://gpu.lab.example", "https://gpulab.example"),
        ("http://lab.example", "http://lab.example:8000", "https://lab.example"),
        ("http://lab.example:8000/", "http://lab.example:8000", "http://lab.example"),
        ("*", "https://lab.example", None),
    ],
)
def test_no_proxy_is_read_in_its_usual_forms(remote, monkeypatch, no_proxy, exempt, other):
    monkeypatch.setenv("ALL_PROXY", "http://proxy.example")
    monkeypatch.setenv("NO_PROXY", f"localhost, {no_proxy},")
    assert transport.Transport(exempt)._proxy is None
    assert other is None or transport.Transport(other)._proxy


async def test_a_password_in_the_speech_address_is_sent_and_not_stored(
    serve, settings, transactional_db, monkeypatch
):
    monkeypatch.setenv("ROGUE_VOICE_KEY", "a-speech-key")
    heads = []

    async def answer(reader, writer):
        heads.append(await reader.readuntil(b"}"))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n" + CLIP)

    settings.ROGUE_VOICE = "endpoint"
    settings.ROGUE_VOICE_URL = f"http://me:{PASSWORD}@{await serve(answer)}/v1"
    assert await speak() == CLIP
    assert b"Basic " + base64.b64encode(f"me:{PASSWORD}".encode()) in heads[0]
    assert PASSWORD not in (await ModelCall.objects.aget()).base_url


async def test_a_host_with_a_doubled_dot_is_a_connection_failure(call, remote, monkeypatch):
    # This is how the real one fails, before it asks anybody.
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_: host.encode("idna"))
    call.model.endpoint.base_url = "http://lab..example/v1"
    assert (await call.failure()).kind == "connection"


@pytest.mark.parametrize("status", [b"200 OK", b"500 Sorry", None])
async def test_a_cancelled_call_hangs_up(call, serve, status):
    asked, hung_up = asyncio.Event(), asyncio.Event()

    async def answer(reader, writer):
        await reader.readuntil(b"Where were you?")
        if status:
            writer.write(STREAM.replace(b"200 OK", status) + b"\r\n" + as_event("Hel", "any"))
        await asyncio.sleep(0.02)
        asked.set()
        await reader.read()
        hung_up.set()

    call.model.endpoint.base_url = f"http://{await serve(answer)}/v1"
    calling = asyncio.create_task(call())
    await asked.wait()
    calling.cancel()
    await asyncio.wait([calling])
    await asyncio.wait_for(hung_up.wait(), 5)


STREAM = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\n"
ENDING = {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
EVENTS = as_event("Hello.", "any") + as_event(ENDING, "any")
CHUNKED = STREAM + b"transfer-encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(EVENTS), EVENTS)


async def answer_with(call, serve, *parts):
    async def answer(reader, writer):
        await reader.readuntil(b"Where were you?")
        for part in parts:
            writer.write(part)
            await asyncio.sleep(0.02)

    call.model.endpoint.base_url = f"http://{await serve(answer)}/v1"


@pytest.mark.parametrize(
    "parts",
    [
        [STREAM + b"content-encoding: gzip\r\n\r\n" + gzip.compress(EVENTS)],
        [STREAM + b"\r\n" + EVENTS],
        [CHUNKED],
        [CHUNKED, b"not a length\r\n"],
    ],
    ids=["compressed", "ended by hanging up", "cut after the end", "garbled after the end"],
)
async def test_a_whole_reply_is_read_however_it_is_carried(call, serve, parts):
    call.model.endpoint.silence_seconds = 2
    await answer_with(call, serve, *parts)
    assert (await call()).text == "Hello."


async def test_a_server_that_does_not_speak_http_is_a_connection_failure(call, serve):
    await answer_with(call, serve, b"-ERR unknown command\r\n\r\n")
    assert (await call.failure()).kind == "connection"


@pytest.mark.parametrize("cut_after", [None, 4], ids=["whole", "cut after its finish reason"])
async def test_the_end_of_a_reply_is_not_waited_for_nor_is_anything_lost(
    call, provider, monkeypatch, cut_after
):
    monkeypatch.setattr(transport, "GATHER_SECONDS_A_RESPONSE", 600)
    monkeypatch.setattr(transport, "LONGEST_GATHER_SECONDS", 600)
    gate = Gate(after=1)
    provider.script(Answer("In the archive.", gate=gate, cut_after=cut_after))

    async def show(text):
        gate.release()

    assert (await asyncio.wait_for(call(on_text=show), 20)).text == "In the archive."
    assert await call.outcomes() == ["ok"]


def test_connections_close_with_their_event_loop(provider, caplog):
    async def ask():
        client = client_for(provider.base_url, "")
        await client.moderations.create(input="Hello.")
        return client._client._transport._session

    assert asyncio.run(ask()).closed
    gc.collect()
    assert not caplog.records
