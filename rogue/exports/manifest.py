"""`manifest.json`: what a whole export holds. It is written last."""

import codecs
import hashlib
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Final, Literal

from pydantic import BaseModel, ValidationError

from rogue.exports.formats import LONGEST_ROW
from scenarios.files.text import BadFile, decode, read_bytes

NAME = "manifest.json"
KIND: Final = "rogue-export"
# It rises only when an older release could not read the tables. Release 0.1.0 wrote 1, and
# knows neither a case's proof nor a plan's later keys.
VERSION = 2

FormatName = Literal["jsonl", "csv", "parquet"]


class Entry(BaseModel):
    file: str
    rows: int
    bytes: int
    sha256: str
    # Each column's type, by name.
    columns: dict[str, str]


class Manifest(BaseModel):
    kind: Literal["rogue-export"]
    format_version: int
    format: FormatName
    rogue_version: str
    exported_at: datetime
    masked: bool
    # How the games were chosen.
    filters: dict[str, Any]
    tables: dict[str, Entry]


class _Heading(BaseModel):
    format_version: int


def is_ours(path: Path) -> bool:
    return path.is_file() and KIND in decode(path.name, read_bytes(path), errors="replace")[0]


def verified(folder: Path) -> Manifest:
    """The manifest of an export whose every table is as it was written."""
    text, _encoding = decode(NAME, read_bytes(folder / NAME))
    try:
        if (version := _Heading.model_validate_json(text).format_version) > VERSION:
            cause = f"its format version is {version}, and this release reads up to {VERSION}."
            raise BadFile(NAME, f"{cause} Upgrade Rogue.")
        manifest = Manifest.model_validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join(map(str, [*first["loc"], first["msg"]]))
        raise BadFile(NAME, f"it is damaged ({cause}).") from None
    for name, entry in manifest.tables.items():
        if not name.isidentifier() or entry.file != f"{name}.{manifest.format}":
            raise BadFile(NAME, f"it is damaged: “{entry.file}” is not a table's file.")
        _verify(folder / entry.file, entry)
    return manifest


def _verify(path: Path, entry: Entry) -> None:
    try:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == entry.sha256:
                return
            file.seek(0)
            lines = iter(partial(file.readline, LONGEST_ROW), b"")
            if path.suffix == ".jsonl" and _digest_as_written(lines) == entry.sha256:
                return
    except OSError as error:
        raise BadFile(path.name, f"it cannot be read ({error.strerror}).") from error
    raise BadFile(
        path.name,
        f"its checksum is not the manifest's ({path.stat().st_size:,} bytes, of {entry.bytes:,} "
        "written). It was cut short, edited, or saved again by a spreadsheet. Use the original.",
    )


def _digest_as_written(lines: Iterable[bytes]) -> str:
    """Git and editors on Windows change line ends and add a mark, which JSON Lines can bear."""
    digest = hashlib.sha256()
    for line in filter(bytes.strip, lines):
        digest.update(line.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n") + b"\n")
    return digest.hexdigest()
