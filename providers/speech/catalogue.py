"""Piper's voices for each language: which they are, and getting them onto this machine."""

import functools
import logging
import shutil
import threading
import time
import tomllib
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from providers.speech.errors import SpeechUnavailable
from rogue_common.paths import CONTENT_DIR

logger = logging.getLogger(__name__)

REPO = "rhasspy/piper-voices"
RETRY_SECONDS = 600

_last_tried: dict[Path, float] = {}


def voice_files(language: str) -> list[Path]:
    """Where the language's voices belong, whether or not they are there yet."""
    names = _voice_names().get(language.replace("_", "-").partition("-")[0].lower(), [])
    return [settings.ROGUE_CACHE_DIR / "voices" / f"{name}.onnx" for name in names]


def fetch(files: list[Path], *, in_background: bool = False) -> None:
    from providers.embedded import hub  # Slow to import, and needed once.

    for file in files:
        _last_tried[file] = time.monotonic()
    for file in (file for file in files if not file.is_file()):
        locale, speaker, quality = file.stem.split("-")
        folder = f"{locale.partition('_')[0]}/{locale}/{speaker}/{quality}"
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(file.with_suffix(".lock")):
                # The model comes last, so that a voice whose model is here is whole.
                for target in (file.with_suffix(".onnx.json"), file):
                    # A start does not wait out an outage for voices, since browsers have theirs.
                    found = hub.download(
                        REPO,
                        f"{folder}/{target.name}",
                        file.parent,
                        progress=not in_background,
                        patient=in_background,
                    )
                    if found != target:
                        Path(shutil.copyfile(found, f"{target}.copy")).replace(target)
        except (hub.DownloadFailed, OSError) as error:
            raise SpeechUnavailable(f"The voice {file.stem} cannot be fetched: {error}.") from error


def fetch_in_background(files: list[Path]) -> None:
    now = time.monotonic()
    if any(now - _last_tried.get(file, -RETRY_SECONDS) >= RETRY_SECONDS for file in files):
        _last_tried.update(dict.fromkeys(files, now))
        threading.Thread(target=_fetch_or_warn, args=[files], name="voices", daemon=True).start()


def _fetch_or_warn(files: list[Path]) -> None:
    try:
        fetch(files, in_background=True)
    except SpeechUnavailable as error:
        logger.warning("%s Browsers will use their own voices.", error)


@functools.cache
def _voice_names() -> dict[str, list[str]]:
    return {
        file.stem: tomllib.loads(file.read_text("utf-8-sig"))["piper"]
        for file in (CONTENT_DIR / "fixtures" / "voices").glob("*.toml")
    }
