"""Turns a file into text, however an editor, PowerShell or a spreadsheet saved it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from scenarios import limits
from scenarios.words import normalized

# What editors, PowerShell and spreadsheets save. Rarer encodings would only add wrong guesses.
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY = {
    "cp1252": "Western European (Windows-1252)",
    "mac-roman": "Western European (Mac Roman)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
}
OFFICE_FILES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# As copied from a chat or a web page.
_FENCED = re.compile(r"```\w*\n(.*\n)```\s*", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")


class BadFile(ValueError):
    def __init__(self, name: str, cause: str, line: int | None = None) -> None:
        message = f"{name}, line {line}: {cause}" if line else f"{name}: {cause}"
        # It may quote half an emoji, which no page can be sent with.
        super().__init__(message.encode(errors="replace").decode())


def decode(name: str, raw: bytes, errors: str = "strict") -> tuple[str, str]:
    """The text, with plain line ends, and the encoding that it was read in."""
    import chardet

    encoding = chardet.detect(
        raw,
        max_bytes=len(raw) + 1,
        include_encodings=[*_UNICODE, *LEGACY],
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    refusal = BadFile(name, "it is not text, or not all in one encoding. Save it as UTF-8.")
    if encoding is None:
        raise refusal
    try:
        text = raw.decode(encoding, errors)
    except UnicodeDecodeError as error:
        raise refusal from error
    return re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a")), encoding


@dataclass(frozen=True)
class TextFile:
    name: str
    text: str
    encoding: str = field(default="utf-8", compare=False)

    @classmethod
    def from_bytes(cls, name: str, raw: bytes, most: int = limits.FILE_BYTES) -> "TextFile":
        if len(raw) > most:
            raise BadFile(name, f"it is larger than {most // 1_000_000} MB.")
        if raw.startswith(OFFICE_FILES):
            raise BadFile(
                name, "it is a workbook, document or archive. Unpack it, or save it as CSV or text."
            )
        text, encoding = decode(name, raw)
        text = normalized("NFC", text).replace("\xa0", " ")
        if fenced := _FENCED.fullmatch(text):
            text = f"\n{fenced[1]}"
        if control := _CONTROL.search(text):
            cause = f"this is not text: it has the control character {ord(control[0]):#04x}."
            raise BadFile(name, cause, text.count("\n", 0, control.start()) + 1)
        if not text.strip():
            raise BadFile(name, "it is empty.")
        return cls(name, text, encoding)

    @classmethod
    def read(cls, path: Path) -> "TextFile":
        return cls.from_bytes(path.name, read_bytes(path))

    @property
    def warnings(self) -> list[str]:
        """A legacy encoding is a guess, which a short file can get wrong."""
        if self.encoding not in LEGACY:
            return []
        guess = f"{self.name} is not UTF-8, and was read as {LEGACY[self.encoding]}."
        return [f"{guess} If a letter is wrong, save it as UTF-8 (“CSV UTF-8”) and try again."]


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """Enough of the file to use it, or to know that it is too large."""
    try:
        with path.open("rb") as stream:
            return stream.read(most + 2)
    except OSError as error:
        raise BadFile(path.name, f"it cannot be read ({error.strerror}).") from error
