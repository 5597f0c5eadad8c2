"""Real Piper voices, and loopback stand-ins for a speech route and for the Realtime API."""

import base64
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from websockets.sync.server import serve

from providers.speech import catalogue, local, wav
from providers.speech.errors import SpeechUnavailable
from tests.support.needs import missing

SAMPLES = bytes(range(200))


@pytest.fixture(scope="session")
def english_voices():
    try:
        files = local.wanted_voices("en")
        catalogue.fetch(files)
    except SpeechUnavailable as error:
        missing(f"Piper and its English voices ({error})")
    yield files
    local.piper.stop()


@pytest.fixture
def local_voices(english_voices, settings, monkeypatch):
    settings.ROGUE_VOICE = "local"
    # Piper gives way to every other process on a busy test machine.
    monkeypatch.setattr("providers.speech.voices.DEADLINE_SECONDS", local.STUCK_SECONDS)


class _SpeechHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({**body, "path": self.path, "headers": self.headers})
        time.sleep(self.server.delay)
        self.send_response(self.server.status)
        self.send_header("Content-Length", len(self.server.audio) + self.server.bytes_lost)
        self.end_headers()
        self.wfile.write(self.server.audio)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def speech_route(settings):
    """Makes a stand-in /audio/speech route the site's voice. It keeps its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _SpeechHandler) as server:
        server.requests, server.status, server.delay, server.bytes_lost = [], 200, 0, 0
        server.audio = wav.from_pcm(SAMPLES, 24_000)
        server.handle_error = lambda *arguments: None  # Clients hang up on purpose.
        settings.ROGUE_VOICE = "endpoint"
        settings.ROGUE_VOICE_URL = server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def realtime_reply(transcript, status="completed"):
    halves = SAMPLES[:77], SAMPLES[77:]  # Divided inside a sample.
    return [
        *(
            {"type": "response.output_audio.delta", "delta": base64.b64encode(half).decode()}
            for half in halves
        ),
        {"type": "response.output_audio_transcript.done", "transcript": transcript},
        {"type": "response.done", "response": {"status": status}},
    ]


@pytest.fixture
def realtime_api(settings):
    """Makes a stand-in Realtime API the site's voice. `reply` turns the text into events."""
    api = SimpleNamespace(reply=realtime_reply, refusal=None, request=None, received=[])

    def admit(connection, request):
        api.request = request
        return api.refusal and connection.respond(api.refusal, "no")

    def converse(connection):
        connection.send(json.dumps({"type": "session.created", "session": {}}))
        api.received = [json.loads(connection.recv()) for _ in range(2)]
        for event in api.reply(api.received[1]["response"]["input"][0]["content"][0]["text"]):
            connection.send(event if isinstance(event, str) else json.dumps(event))

    with serve(converse, "127.0.0.1", 0, process_request=admit) as server:
        settings.ROGUE_VOICE = "endpoint"
        settings.ROGUE_VOICE_MODEL = "gpt-realtime-2.1-mini"
        settings.ROGUE_VOICE_URL = f"http://127.0.0.1:{server.socket.getsockname()[1]}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield api
