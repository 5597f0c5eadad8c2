"""The real SmolLM2-135M behind the embedded server: too small to play well, but no stand-in."""

import contextlib
import hashlib
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from django.test import override_settings

from providers.embedded.errors import EmbeddedUnavailable
from providers.embedded.server import Address, running
from providers.embedded.store import model_file
from tests.support.needs import missing

TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@dataclass(frozen=True)
class ServedModel(Address):
    data_dir: Path | None = None


@pytest.fixture(scope="session")
def tiny_model_file():
    try:
        return model_file(TINY_MODEL)
    except EmbeddedUnavailable as error:
        missing(f"{TINY_MODEL} ({error})")


@pytest.fixture(scope="session")
def tiny_model(tiny_model_file, tmp_path_factory):
    """Its Address. It has a data directory of its own, so only `embedded` tests find it."""
    folder = tmp_path_factory.mktemp("embedded")
    server = running(TINY_MODEL)
    with override_settings(ROGUE_DATA_DIR=folder, ROGUE_MODEL_THREADS=1):
        found = server.__enter__()
    yield ServedModel(**vars(found), data_dir=folder)
    server.__exit__(None, None, None)


@pytest.fixture
def embedded(tiny_model, settings, monkeypatch):
    """Makes the tiny model the site's embedded model, and gives its Address."""
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    settings.OPENAI_BASE_URL = ""
    settings.ROGUE_MODEL = TINY_MODEL
    settings.ROGUE_DATA_DIR = tiny_model.data_dir
    return tiny_model


class _HubHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(f"{self.command} {self.path}")
        if fault := hub.fault(self.command, self.path):
            if fault != "hang up":
                self.send_error(fault)
            return
        if self.path.startswith("/api/models/"):
            repo = self.path.removeprefix("/api/models/").partition("?")[0]
            names = [name.removeprefix(f"{repo}/") for name in hub.files]
            body = json.dumps({"id": repo, "siblings": [{"rfilename": n} for n in names]}).encode()
        else:
            name = self.path[1:].replace("/resolve/main", "").replace("/resolve/", "@")
            body = hub.files.get(name)
        if body is None:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "0").strip("bytes=-")) if hub.resumes else 0
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(body) - start)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        if self.command == "GET":
            sent = hub.mangle(body[start:])
            hub.bytes_sent += len(sent)
            self.wfile.write(sent)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(settings, monkeypatch, tmp_path):
    """A model hub on loopback, and empty caches. Nobody waits between tries: see `hub.pauses`.

    Fill `hub.files` by "owner/repo/file" for `main`, or by "owner/repo@revision/file".
    `hub.fault(method, path)` may answer a request with a status, or with "hang up".
    """
    from huggingface_hub import constants

    with ThreadingHTTPServer(("127.0.0.1", 0), _HubHandler) as server:
        server.files, server.bytes_sent, server.resumes, server.mangle = {}, 0, True, bytes
        server.requests, server.pauses, server.fault = [], [], lambda method, path: None
        for module in ("huggingface_hub.utils._http", "providers.embedded.hub"):
            monkeypatch.setattr(f"{module}.time", SimpleNamespace(sleep=server.pauses.append))
        url = f"http://127.0.0.1:{server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        settings.ROGUE_CACHE_DIR = tmp_path / "cache"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.unplug = lambda: (server.shutdown(), server.server_close())
        yield server
        server.shutdown()


def workers(script, parent=None):
    """The live children of `parent`, by default this process, that run `script`."""
    found = set()
    for child in psutil.Process(parent).children():
        with contextlib.suppress(psutil.Error):
            if any(Path(word).name == script for word in child.cmdline()):
                found.add(child)
    return found
