"""The folder of prompts that the model has read. Each file is one saved slot of llama.cpp's.

A file is named `<key>-<checksum>.slot`, since llama.cpp would restore damaged numbers unawares.
"""

import contextlib
import os
import zlib
from collections.abc import Iterable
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


def admit(draft: Path, key: str) -> None:
    """Keep a saved slot if it can fit, and drop the least recently used to make room."""
    if draft.stat().st_size <= _limit():
        draft.replace(draft.with_name(_name(key, draft)))
        _trim(draft.parent)


def has_room(count: int, beside: Iterable[Path]) -> bool:
    """Whether that many more files would fit beside these. Others, which may be stale, can go."""
    sizes = [status.st_size for status in _statuses(beside).values()]
    return sum(sizes) + count * max(sizes, default=_USUAL_BYTES) <= _limit()


def _trim(folder: Path) -> None:
    statuses, room = _statuses(folder.glob("*.slot")), _limit()
    for file in sorted(statuses, key=lambda file: -statuses[file].st_mtime_ns):
        room -= statuses[file].st_size
        if room < 0:
            file.unlink(missing_ok=True)


def _statuses(files: Iterable[Path]) -> dict[Path, os.stat_result]:
    statuses = {}
    for file in files:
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
