"""Starts and ends one run of worker.py."""

import contextlib
import json
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from providers.embedded.errors import EmbeddedUnavailable

WORKER = Path(__file__).with_name("worker.py")
LOAD_SECONDS = 600


class ModelProcess:
    def __init__(self, order: dict[str, Any], log: Path) -> None:
        self._order, self._log = order, log
        with log.open("wb") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(WORKER)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self._url = ""
        self._settled = threading.Event()
        threading.Thread(target=self._converse, name="model-output", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait_until_ready(self) -> str:
        """The server's URL, once the model is loaded."""
        self._settled.wait(LOAD_SECONDS)
        if self._url:
            return self._url
        self.stop()
        raise EmbeddedUnavailable(
            f"{self._order['path']} did not load (exit status {self._process.returncode}). "
            "If the file is damaged, delete it and start again; if memory is short, set "
            f"ROGUE_MODEL to a smaller model. llama.cpp said:\n{self.last_words()}"
        )

    def last_words(self) -> str:
        try:
            return "\n".join(self._log.read_text("utf-8", "replace").splitlines()[-8:])
        except OSError as error:
            return f"(Its log cannot be read: {error.strerror}.)"

    def stop(self) -> None:
        self._process.kill()  # It holds nothing that is worth saving.
        self._process.wait()

    def _converse(self) -> None:
        orders, output = self._process.stdin, self._process.stdout
        assert orders and output
        with contextlib.suppress(OSError), orders, output:
            orders.write(json.dumps(self._order).encode() + b"\n")
            orders.flush()
            for line in output:
                if line.startswith(b"ready "):
                    self._url = line.split()[1].decode()
                    self._settled.set()
        self._settled.set()
