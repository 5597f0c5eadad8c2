"""From a model's name to a GGUF file on disk, fetched once for each user."""

import contextlib
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from providers.embedded.errors import EmbeddedUnavailable

_WORD = r"\w[\w.+-]*"
_HUB_NAME = re.compile(
    rf"(?P<repo>{_WORD}/{_WORD})(?:/(?P<file>(?:{_WORD}/)*{_WORD}\.gguf)|:(?P<quant>{_WORD}))?"
)
FORMS = (
    "Set ROGUE_MODEL to the path of a .gguf file, or to a hub name: owner/repo/file.gguf, "
    "owner/repo:Q4_K_M or owner/repo. For a model on another server, set OPENAI_BASE_URL too."
)


def model_file(name: str) -> Path:
    if path := _on_disk(name):
        return _checked(path)
    on_hub = _HUB_NAME.fullmatch(name)
    if not on_hub or (name.endswith(".gguf") and not on_hub["file"]):
        raise EmbeddedUnavailable(f"{name!r} is neither a file nor a hub name. {FORMS}")
    folder = settings.ROGUE_CACHE_DIR.resolve() / "models" / re.sub("[/:]", "--", name)
    ready = folder / "ready"
    if not (ready.is_dir() and any(ready.glob("*.gguf"))):
        try:
            _fetch_once(name, on_hub, folder)
        except OSError as error:
            raise EmbeddedUnavailable(
                f"{name} cannot be stored: {error}. Make room, or set ROGUE_CACHE_DIR."
            ) from error
    return _checked(min(ready.glob("*.gguf")))  # A split model is opened by its first part.


def _on_disk(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path.resolve() if path.is_file() else None
    except RuntimeError:  # It starts with the home of a user who does not exist.
        return None
    except OSError as error:
        raise EmbeddedUnavailable(f"The model cannot be read: {error}") from error


def _fetch_once(name: str, on_hub: re.Match[str], folder: Path) -> None:
    from providers.embedded.fetch import fetch  # Slow to import, and needed once.

    ready, work = folder / "ready", folder / "work"
    with _turn_at(folder, name):
        if any(ready.glob("*.gguf")):
            return
        result = work / "result"
        shutil.rmtree(result, ignore_errors=True)
        result.mkdir(parents=True)
        print(f"Fetching {name} into {folder}. This happens once.", file=sys.stderr)
        fetch(on_hub["repo"], on_hub["file"], on_hub["quant"], work, result)
        shutil.rmtree(ready, ignore_errors=True)
        result.replace(ready)
        shutil.rmtree(work, ignore_errors=True)


@contextlib.contextmanager
def _turn_at(folder: Path, name: str) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Another process is fetching {name}. Waiting for it.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _checked(path: Path) -> Path:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise EmbeddedUnavailable(f"The model cannot be read: {error}") from error
    if magic != b"GGUF":
        raise EmbeddedUnavailable(f"{path} is not a GGUF file. {FORMS}")
    return path
