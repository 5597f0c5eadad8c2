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
from providers.embedded.names import DEFAULT_MODEL, FORMER_DEFAULT, HOW_TO_NAME

_WORD = r"\w[\w.+-]*"
_HUB_NAME = re.compile(
    rf"(?P<repo>{_WORD}/{_WORD})(?:/(?P<file>(?:{_WORD}/)*{_WORD}\.gguf)|:(?P<quant>{_WORD}))?"
)
_NEW_DEFAULT = f"""\
The default model is now {DEFAULT_MODEL}. Its rogue knows the truth and lies about it,
and it speaks Italian. It is slower, needs more memory, and is a download of 1.9 GB
(6.2 GB where it has to be converted). It cannot finish the former model's games or studies.
To keep the former model, stop now and set ROGUE_MODEL={FORMER_DEFAULT}
If you do not want it any more, delete {{folder}}"""


def model_file(name: str) -> Path:
    if name == DEFAULT_MODEL and not settings.ROGUE_MODEL:
        _announce_new_default()
    if path := stored_file(name):
        return _checked(path)
    on_hub = _HUB_NAME.fullmatch(name)
    if not on_hub or (name.endswith(".gguf") and not on_hub["file"]):
        raise EmbeddedUnavailable(f"{name!r} is neither a file nor a hub name. {HOW_TO_NAME}")
    try:
        return _checked(_fetch_once(name, on_hub))
    except OSError as error:
        raise EmbeddedUnavailable(
            f"{name} cannot be stored: {error}. Make room, or set ROGUE_CACHE_DIR."
        ) from error


def stored_file(name: str) -> Path | None:
    """The model's file if it is on this machine. Nothing is fetched."""
    return _on_disk(name) or _fetched(name)


def _folder(name: str) -> Path:
    return settings.ROGUE_CACHE_DIR.resolve() / "models" / re.sub("[/:]", "--", name)


def _fetched(name: str) -> Path | None:
    try:
        # A split model is opened by its first part.
        return min((_folder(name) / "ready").glob("*.gguf"), default=None)
    except OSError:
        return None


def _announce_new_default() -> None:
    told = settings.ROGUE_DATA_DIR / "told-of-new-default"
    if _fetched(FORMER_DEFAULT) and not told.exists():
        print(_NEW_DEFAULT.format(folder=_folder(FORMER_DEFAULT)), file=sys.stderr)
        with contextlib.suppress(OSError):
            told.touch()


def _on_disk(name: str) -> Path | None:
    try:
        path = Path(name).expanduser()
        return path.resolve() if path.is_file() else None
    except RuntimeError:  # It starts with the home of a user who does not exist.
        return None
    except OSError as error:
        raise EmbeddedUnavailable(f"The model cannot be read: {error}") from error


def _fetch_once(name: str, on_hub: re.Match[str]) -> Path:
    from providers.embedded.fetch import fetch  # Slow to import, and needed once.

    folder = _folder(name)
    ready, work = folder / "ready", folder / "work"
    with _turn_at(folder, name):
        if path := _fetched(name):
            return path
        result = work / "result"
        shutil.rmtree(result, ignore_errors=True)
        result.mkdir(parents=True)
        print(f"Fetching {name} into {folder}. This happens once.", file=sys.stderr)
        fetch(on_hub["repo"], on_hub["file"], on_hub["quant"], work, result)
        shutil.rmtree(ready, ignore_errors=True)
        result.replace(ready)
        shutil.rmtree(work, ignore_errors=True)
        return min(ready.glob("*.gguf"))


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
        raise EmbeddedUnavailable(f"{path} is not a GGUF file. {HOW_TO_NAME}")
    return path
