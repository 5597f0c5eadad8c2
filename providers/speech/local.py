"""Speech from Piper, one piece at a time, in a process that gives way to the language model."""

import asyncio
import contextlib
import functools
import importlib.util
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from django.conf import settings

from providers.speech import catalogue, wav
from providers.speech.errors import SpeechUnavailable

MAX_WAITING = 8
STUCK_SECONDS = 60
# When a language's voices run out, they come round again at another pitch.
PITCHES = (1.0, 0.88, 1.12, 0.8, 1.22, 0.94)
_NICENESS = 10


class Piper:
    """Starts its process on first use, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._line = ThreadPoolExecutor(1, "piper")
        self._places = threading.BoundedSemaphore(MAX_WAITING)

    def submit(self, text: str, model: Path, pitch: float) -> Future[bytes]:
        if not self._places.acquire(blocking=False):
            raise SpeechUnavailable(f"Piper already has {MAX_WAITING} pieces to speak.")
        job = self._line.submit(self._speak, {"text": text, "model": str(model), "pitch": pitch})
        job.add_done_callback(lambda _: self._places.release())
        return job

    def stop(self) -> None:
        line, self._line = self._line, ThreadPoolExecutor(1, "piper")
        line.shutdown(wait=False, cancel_futures=True)
        if process := self._process:
            process.kill()
        line.shutdown()
        self._discard()

    def _speak(self, order: dict[str, str | float]) -> bytes:
        try:
            header, samples = self._exchange(json.dumps(order).encode() + b"\n")
        except (OSError, ValueError) as error:
            self._discard()
            raise SpeechUnavailable(f"Piper stopped; see {_log_file()}.") from error
        if "error" in header:
            raise SpeechUnavailable(f"Piper cannot use {order['model']}: {header['error']}")
        return wav.from_pcm(samples, header["rate"])

    def _exchange(self, order: bytes) -> tuple[dict, bytes]:
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(STUCK_SECONDS, process.kill)
        watchdog.start()
        try:
            process.stdin.write(order)
            process.stdin.flush()
            header = json.loads(process.stdout.readline())
            samples = process.stdout.read(header.get("bytes", 0))
        finally:
            watchdog.cancel()
        if len(samples) < header.get("bytes", 0):
            raise BrokenPipeError
        return header, samples

    def _discard(self) -> None:
        process, self._process = self._process, None
        if process:
            with contextlib.suppress(OSError), process:
                process.kill()


piper = Piper()


def ready_voices(language: str) -> list[Path]:
    """The language's voice files. The first call for absent ones sets off their download."""
    files = wanted_voices(language)
    if not all(file.is_file() for file in files):
        catalogue.fetch_in_background(files)
        raise SpeechUnavailable(f"The voices for {language!r} are not on this machine yet.")
    return files


def wanted_voices(language: str) -> list[Path]:
    if not is_installed():
        raise SpeechUnavailable("Piper is not installed: install Rogue with its 'voice' extra.")
    files = catalogue.voice_files(language)
    if not files:
        raise SpeechUnavailable(f"No Piper voices are listed for {language!r}.")
    return files


async def synthesise(text: str, voice: int, language: str) -> bytes:
    files = ready_voices(language)
    lap, place = divmod(voice, len(files))
    return await asyncio.wrap_future(piper.submit(text, files[place], PITCHES[lap % len(PITCHES)]))


@functools.cache
def is_installed() -> bool:
    return importlib.util.find_spec("piper") is not None


def _log_file() -> Path:
    return settings.ROGUE_DATA_DIR / "piper.log"


def _start() -> subprocess.Popen[bytes]:
    with _log_file().open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("piper_worker.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + _NICENESS)
    return process
