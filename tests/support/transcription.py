"""A loopback stand-in for /audio/transcriptions."""

import email
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + self.rfile.read(int(self.headers["Content-Length"])))
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        self.server.requests.append({**fields, "path": self.path, "headers": self.headers})
        self.send_response(self.server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", len(self.server.reply))
        self.end_headers()
        self.wfile.write(self.server.reply)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def transcriber(settings, transactional_db):
    """Has the site send spoken questions to the stand-in, which keeps its `requests`."""
    from booth.models import Dictation, Listener

    Dictation.objects.create(pk=1, listener=Listener.ENDPOINT)
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.status, server.reply = [], 200, b'{"text": " Who opened\\nit? "}'
        settings.ROGUE_VOICE_URL = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
