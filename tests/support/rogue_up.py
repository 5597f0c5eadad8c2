"""A real `rogue up` in a process of its own, for tests and benchmarks."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import httpx2
import psutil
from websockets.sync.client import connect

ROGUE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def environment(folder, **variables):
    """This process's environment without the developer's own settings and keys."""
    keys = ("OPENAI_", "ANTHROPIC_", "GEMINI_")
    ours = (*keys, "ROGUE_", "DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {
        **inherited,
        "PYTHONUTF8": "1",
        "ROGUE_DATA_DIR": str(Path(folder) / "data"),
        "ROGUE_VOICE": "off",
        "ROGUE_RATE_LIMITS": "off",
        **{name: str(value) for name, value in variables.items()},
    }


class Seat:
    def __init__(self, socket):
        self.socket = socket

    def act(self, **action):
        self.socket.send(json.dumps({"type": "act", "id": uuid.uuid4().hex, "action": action}))

    def receive(self, timeout=120):
        """The next frame. A binary one comes as {"type": "sound", "bytes": ...}."""
        message = self.socket.recv(timeout)
        if isinstance(message, bytes):
            return {"type": "sound", "bytes": message}
        return json.loads(message)

    def until(self, **wanted):
        """The frames up to the first that has these fields. Raises on an error frame."""
        frames = [self.receive()]
        while not wanted.items() <= frames[-1].items():
            if frames[-1]["type"] == "error":
                raise RuntimeError(f"Waiting for {wanted}, got {frames[-1]}")
            frames.append(self.receive())
        return frames


class RogueUp:
    def __init__(self, folder, options, variables, command=ROGUE):
        self.data_dir = Path(folder) / "data"
        self._log = Path(folder) / "rogue-up.log"
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                [*command, "up", *options],
                cwd=folder,
                env=environment(folder, **variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def url(self):
        return re.search(r"Play +(http://[^/\s]+)", self.output)[1]

    @property
    def ws_url(self):
        return self.url.replace("http", "ws", 1)

    def get(self, path, language="en"):
        headers = {"Accept-Language": language}
        return httpx2.get(self.url + path, headers=headers, trust_env=False, timeout=30)

    @contextlib.contextmanager
    def seat(self, **request):
        """Start an interrogation through the seat API and take the player's seat."""
        body = {"game": "interrogation", **request}
        response = httpx2.post(f"{self.url}/api/sessions", json=body, trust_env=False, timeout=30)
        assert response.status_code == 201, response.text
        address = self.ws_url + response.json()["socket"]
        with connect(address, proxy=None, max_size=None, max_queue=None) as socket:
            yield Seat(socket)

    def family(self):
        """The server and every process that it started."""
        return [self.process, *self.process.children(recursive=True)]

    def wait_for(self, text, timeout):
        deadline = time.monotonic() + timeout
        while text not in self.output:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"rogue up never said {text!r}:\n{self.output}")
            time.sleep(0.05)

    def stop(self, how=signal.SIGTERM):
        """Signal the server alone, as a service manager does, and return its exit status."""
        self.process.send_signal(how)
        return self.process.wait(30)

    def close(self):
        if self.process.poll() is not None:
            return
        family = self.family()
        try:
            self.stop()
        finally:
            for process in family:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()


@contextlib.contextmanager
def rogue_up(
    folder=None, options=("--port", "0", "--no-browser"), timeout=90, command=ROGUE, **variables
):
    """Start the site on a free port, with `variables` as its environment, and wait until ready.

    Its data lives in `folder`, by default a temporary one. Voice and rate limits start off.
    """
    with tempfile.TemporaryDirectory(prefix="rogue-up-") as scratch:
        server = RogueUp(folder or scratch, options, variables, command)
        try:
            server.wait_for("Ctrl-C", timeout)
            yield server
        finally:
            server.close()
