"""Turns a file into text, however an editor, PowerShell or a spreadsheet saved it."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from scenarios import limits
from scenarios.words import normalized

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# As copied from a chat or a web page.
_FENCED = re.compile(r"```\w*\n(.*\n)```\s*", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


class BadFile(ValueError):
    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        message = f"{name}, line {line}: {cause}" if line else f"{name}: {cause}"
        # It may quote half an emoji, which no page can be sent with.
        super().__init__(message.encode(errors="replace").decode())


def decode(raw: bytes) -> str:
    """Text with plain line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252. It never raises."""
    try:
        text = raw.decode(_encoding_of(raw))
    except UnicodeDecodeError:
        text = raw.decode("cp1252", errors="replace")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each Latin letter.
    for encoding, halves in (("utf-16-le", raw[1::2]), ("utf-16-be", raw[::2])):
        if halves.count(0) > len(halves) * 0.6:
            return encoding
    return "utf-8"


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str

    @classmethod
    def from_bytes(cls, name: str, raw: bytes) -> "TextFile":
        if len(raw) > limits.FILE_BYTES:
            raise BadFile(name, f"it is larger than {limits.FILE_BYTES // 1_000_000} MB.")
        if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise BadFile(
                name, "it is a workbook, document or archive. Unpack it, or save it as CSV or text."
            )
        text = normalized("NFC", decode(raw)).replace("\xa0", " ")
        if fenced := _FENCED.fullmatch(text):
            text = f"\n{fenced[1]}"
        if control := _CONTROL.search(text):
            cause = f"this is not text: it has the control character {ord(control[0]):#04x}."
            raise BadFile(name, cause, text.count("\n", 0, control.start()) + 1)
        if not text.strip():
            raise BadFile(name, "it is empty.")
        return cls(name, text)

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        return cls.from_bytes(path.name, read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Enough of the file to use it, or to know that it is too large."""
    try:
        with path.open("rb") as stream:
            return stream.read(limits.FILE_BYTES + 2)
    except OSError as error:
        raise BadFile(path.name, f"it cannot be read ({error.strerror}).") from error
