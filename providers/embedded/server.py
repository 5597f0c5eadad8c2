"""Keeps one model server running for a data directory, and tells any process where it is.

Whoever holds the owner's lock runs the server. Other users of `running` stand by, and one of
them takes over, at the same address, if the owner leaves.
"""

import contextlib
import hashlib
import json
import logging
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from providers.embedded import kept
from providers.embedded.cores import usable_cores
from providers.embedded.errors import EmbeddedUnavailable
from providers.embedded.names import CONTEXT_TOKENS, chat_template, model_name
from providers.embedded.process import WORKER, ModelProcess
from providers.embedded.store import model_file
from providers.embedded.weights import weights_hash

__all__ = ["Address", "EmbeddedUnavailable", "address", "running"]

logger = logging.getLogger(__name__)

SLOTS = 2

_CHECK_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 60


@dataclass(frozen=True)
class Address:
    base_url: str
    key: str = field(repr=False)
    context_tokens: int
    model: str = ""
    # The SHA-256 of the file that it serves.
    weights: str = ""
    # A digest of all that a kept prompt depends on, besides its text.
    layout: str = ""
    # It tells a restarted server, whose cache is empty, from the one before.
    started_at: float = 0


def address() -> Address | None:
    return _published(settings.ROGUE_DATA_DIR)


@contextlib.contextmanager
def running(name: str | None = None) -> Iterator[Address]:
    name = name or model_name()
    keeper = _Keeper(name, model_file(name), settings.ROGUE_DATA_DIR)
    try:
        yield keeper.start()
    finally:
        keeper.stop()


class _Keeper:
    def __init__(self, name: str, path: Path, folder: Path) -> None:
        self._name, self._path, self._folder = name, path, folder
        self._threads = settings.ROGUE_MODEL_THREADS or usable_cores()
        self._cache_mb = settings.ROGUE_MODEL_CACHE_MB
        self._lock = _owner_lock(folder)
        self._address: Address | None = None
        self._process: ModelProcess | None = None
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="model-keeper", daemon=True)

    def start(self) -> Address:
        while not self._address:
            if self._take_ownership():
                self._launch()
            elif found := _published(self._folder):
                self._address = self._same_model(found)
            else:
                time.sleep(_CHECK_SECONDS)  # The owner is still loading it.
        self._watcher.start()
        return self._address

    def stop(self) -> None:
        self._stopping.set()
        while self._watcher.is_alive():
            if self._process:
                self._process.stop()  # The watcher may be waiting for it to load.
            self._watcher.join(_CHECK_SECONDS)
        if self._process:
            self._process.stop()
        if self._lock.is_locked:
            _address_file(self._folder).unlink(missing_ok=True)
            self._lock.release()

    def _same_model(self, found: Address) -> Address:
        if found.model != self._name:
            raise EmbeddedUnavailable(
                f"{found.model} is already running for {self._folder}. To use {self._name}, "
                "stop that first, or set another ROGUE_DATA_DIR."
            )
        return found

    def _take_ownership(self) -> bool:
        if not self._lock.is_locked:
            try:
                self._lock.acquire(blocking=False)
            except Timeout:
                return False
            _address_file(self._folder).unlink(missing_ok=True)  # Left by an owner who was killed.
        return True

    def _launch(self, known: Address | None = None) -> None:
        key = known.key if known else secrets.token_urlsafe(32)
        template, prompts = chat_template(self._name), kept.folder_in(self._folder)
        try:
            kept.tidy(prompts)
        except OSError as error:
            raise EmbeddedUnavailable(f"Prompts cannot be kept in {prompts}: {error}") from error
        order = {
            "name": self._name,
            "path": str(self._path),
            "chat_template": template,
            "threads": self._threads,
            "context_tokens": CONTEXT_TOKENS,
            "slots": SLOTS,
            "cache_mb": self._cache_mb,
            "prompts": str(prompts),
            "port": urlsplit(known.base_url).port if known else 0,
            "key": key,
        }
        self._process = ModelProcess(order, self._folder / "embedded.log")
        weights = weights_hash(self._path)
        url = self._process.wait_until_ready()
        layout = _layout(weights, template)
        self._address = Address(
            f"{url}/v1", key, CONTEXT_TOKENS, self._name, weights, layout, time.time()
        )
        _publish(self._folder, self._address)

    def _watch(self) -> None:
        pause = _CHECK_SECONDS
        while not self._stopping.wait(pause):
            if (self._process and self._process.alive) or not self._take_ownership():
                continue
            try:
                if self._process:
                    logger.warning("Restarting the embedded model. %s", self._process.last_words())
                # After a failure, try a new port: another program may have taken ours.
                self._launch(self._address if pause == _CHECK_SECONDS else None)
                pause = _CHECK_SECONDS
            except (EmbeddedUnavailable, OSError) as error:
                if not self._stopping.is_set():
                    logger.error("The embedded model did not restart: %s", error)
                pause = min(pause * 4, _LONGEST_PAUSE_SECONDS)


def _layout(weights: str, template: str) -> str:
    # The worker's source stands for every setting of the cache, so that none can be forgotten.
    parts = weights, template, SLOTS, CONTEXT_TOKENS, version("xllamacpp"), WORKER.read_bytes()
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _address_file(folder: Path) -> Path:
    return folder / "embedded.json"


def _owner_lock(folder: Path) -> BaseFileLock:
    return FileLock(folder / "embedded.lock", thread_local=False)


def _publish(folder: Path, found: Address) -> None:
    descriptor, draft = tempfile.mkstemp(dir=folder)  # Readable by this user alone.
    with os.fdopen(descriptor, "w") as file:
        json.dump(asdict(found), file)
    Path(draft).replace(_address_file(folder))


def _published(folder: Path) -> Address | None:
    try:
        found = Address(**json.loads(_address_file(folder).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    try:
        with _owner_lock(folder).acquire(blocking=False):
            return None  # Nobody owns it: the port may be a stranger's by now.
    except Timeout:
        return found
