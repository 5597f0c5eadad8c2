"""The folder of prompts that the model has read. Each file is one saved slot of llama.cpp's.

A file is named `<key>-<checksum>.slot`, since llama.cpp would restore damaged numbers unawares.
"""

import contextlib
import os
import zlib
from pathlib import Path

from django.conf import settings

_BLOCK_BYTES = 1 << 20
_USUAL_BYTES = 40 << 20


def folder_in(data_dir: Path) -> Path:
    return data_dir / "prompts"


def tidy(folder: Path) -> None:
    """Make the folder private, without drafts and within its limit. No server may be using it."""
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    for draft in folder.glob("*.draft"):
        draft.unlink(missing_ok=True)
    _trim(folder)


def find(folder: Path, key: str, *, for_use: bool = True) -> Path | None:
    """The key's file, if it is whole. A damaged one is deleted."""
    for file in folder.glob(f"{key}-*.slot"):
        with contextlib.suppress(OSError):
            if file.name == _name(key, file):
                if for_use:
                    os.utime(file)
                return file
            file.unlink()
    return None


def admit(draft: Path, key: str) -> Path | None:
    """Keep a saved slot, and drop the least recently used to make room. None if it cannot fit."""
    if draft.stat().st_size > _limit():
        return None
    file = draft.replace(draft.with_name(_name(key, draft)))
    _trim(file.parent)
    return file


def has_room(folder: Path, count: int) -> bool:
    """Whether that many more files, each as large as the largest so far, would drop none."""
    sizes = [status.st_size for status in _statuses(folder).values()]
    return sum(sizes) + count * max(sizes, default=_USUAL_BYTES) <= _limit()


def _trim(folder: Path) -> None:
    statuses, room = _statuses(folder), _limit()
    for file in sorted(statuses, key=lambda file: -statuses[file].st_mtime_ns):
        room -= statuses[file].st_size
        if room < 0:
            file.unlink(missing_ok=True)


def _statuses(folder: Path) -> dict[Path, os.stat_result]:
    statuses = {}
    for file in folder.glob("*.slot"):
        with contextlib.suppress(FileNotFoundError):  # Another process may have dropped it.
            statuses[file] = file.stat()
    return statuses


def _limit() -> int:
    return settings.ROGUE_MODEL_DISK_MB * 2**20


def _name(key: str, file: Path) -> str:
    checksum = 0
    with file.open("rb") as content:
        while block := content.read(_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return f"{key}-{checksum:08x}.slot"
