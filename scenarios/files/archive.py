"""Several files in one ZIP, which is how the studio exports them."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from scenarios import limits
from scenarios.files.text import BadFile, TextFile

_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# A name that is not UTF-8, an offset outside the file, a password.
_OTHER_DAMAGE = (EOFError, OSError, OverflowError, RuntimeError, ValueError)


def pack(files: dict[str, str]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return output.getvalue()


@contextmanager
def opened(name: str, file: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Whatever damage shows while it is being read is a BadFile."""
    try:
        with zipfile.ZipFile(file) as archive:
            check_compression(name, archive)
            yield archive
    except BadFile:
        raise
    except (zipfile.BadZipFile, zlib.error, *_OTHER_DAMAGE) as error:
        raise BadFile(name, "this ZIP file is cut short, damaged or has a password.") from error


def check_compression(name: str, archive: zipfile.ZipFile) -> None:
    """Python unpacks bzip2 and LZMA with no bound, whatever size a member claims."""
    if any(member.compress_type not in _METHODS for member in archive.infolist()):
        raise BadFile(name, "its compression is unusual. Pack it again as a plain ZIP (Deflate).")


def unpack(name: str, raw: bytes, wanted: Callable[[str], bool]) -> list[TextFile]:
    too_large = BadFile(name, f"it holds more than {limits.FILE_BYTES // 1_000_000} MB.")
    if len(raw) > limits.FILE_BYTES:
        raise too_large
    with opened(name, io.BytesIO(raw)) as archive:
        named = [(PurePosixPath(one.filename).name, one) for one in archive.infolist()]
        members = [(base, member) for base, member in named if wanted(base)]
        if sum(member.file_size for _base, member in members) > limits.FILE_BYTES:
            raise too_large
        return [
            TextFile.from_bytes(base, archive.open(member).read(member.file_size))
            for base, member in members
        ]
