"""What a model's files are known by: their names when it is split, and their SHA-256."""

import contextlib
import hashlib
import re
from pathlib import Path

from django.conf import settings

_PART = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")
_BLOCK_BYTES = 1 << 20


def parts(file: str) -> list[str]:
    split = _PART.search(file)
    if not split:
        return [file]
    stem, count = file[: split.start()], split[1]
    return [f"{stem}-{number:05}-of-{count}.gguf" for number in range(1, int(count) + 1)]


def weights_hash(path: Path) -> str:
    """The SHA-256 of the file, or of a split model's parts end to end.

    It is remembered until a file's size or time changes, so that a start does not read gigabytes.
    """
    # The server reports a missing part better than this function could.
    files = [file for name in parts(path.name) if (file := path.with_name(name)).is_file()]
    state = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    note = settings.ROGUE_CACHE_DIR / "hashes" / hashlib.sha256(ascii(state).encode()).hexdigest()
    with contextlib.suppress(OSError, ValueError):
        if re.fullmatch(r"[0-9a-f]{64}", known := note.read_text("ascii")):
            return known
    digest = sha256_of(*files)
    with contextlib.suppress(OSError):  # A cache that cannot be written only costs time.
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(digest, "ascii")
    return digest


def sha256_of(*files: Path) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                digest.update(block)
    return digest.hexdigest()
