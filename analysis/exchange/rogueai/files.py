"""The original RogueAI's JSON files, of which as much is read as is still whole."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rogue.exports.cells import each_string, sound
from scenarios.files.text import BadFile, TextFile, decode

LARGEST_FILE = 200_000_000
_DECODER = json.JSONDecoder(strict=False)
# A comment above the data, or the fence around it when it was copied from a page.
_PASTED = re.compile(r"\A(?:(?:```|//|#).*\n\s*)+|\n```\Z")
_BETWEEN = re.compile(r"[\s,:]*")


@dataclass
class Folder:
    root: Path
    # What could not be read, for the user.
    notes: list[str] = field(default_factory=list)

    def find(self, part: str, pattern: str) -> list[Path]:
        """Windows and some archives lose the dot of `.stats` and the like."""
        return sorted(
            path
            for name in (f".{part}", part)
            for path in (self.root / name).glob(pattern)
            if path.is_file() and not path.name.startswith(".")
        )

    def text(self, path: Path) -> str:
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise BadFile(path.name, f"it is larger than {LARGEST_FILE // 1_000_000} MB.")
            # A crash may have cut it short in mid-letter.
            file = TextFile(path.name, *decode(path.name, path.read_bytes(), errors="replace"))
        except OSError as error:
            raise BadFile(path.name, f"it cannot be read ({error.strerror}).") from error
        self.notes += file.warnings
        return file.text.strip()

    def rows(self, path: Path) -> list[dict[str, Any]]:
        return [row for row in self._values(path, "[]") if isinstance(row, dict)]

    def mapping(self, path: Path) -> dict[str, Any]:
        values = self._values(path, "{}")
        return {key: value for key, value in zip(values, values, strict=False) if type(key) is str}

    def records(self, part: str, name: str) -> dict[str, dict[str, Any]]:
        """Objects by their ids, from a file that may be missing."""
        found = (pair for path in self.find(part, name) for pair in self.mapping(path).items())
        return {key: value for key, value in found if isinstance(value, dict)}

    def _values(self, path: Path, brackets: str) -> Iterator[Any]:
        """The items of a list, or an object's keys and values in turn, up to any damage."""
        text, at = _PASTED.sub("", self.text(path)), 1
        if not text.startswith(brackets[0]):
            cause = f"does not begin with “{brackets[0]}”" if text else "is empty"
            self.notes.append(f"{path.name} {cause}, and was skipped.")
            return
        while True:
            at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
            if text.startswith(brackets[1], at):
                if at + 1 < len(text):
                    self.notes.append(f"{path.name} has garbage after its end, which was skipped.")
                return
            try:
                value, at = _DECODER.raw_decode(text, at)
                yield each_string(value, sound)
            except (ValueError, RecursionError):
                line = text.count("\n", 0, at) + 1
                self.notes.append(
                    f"{path.name} is damaged from line {line}, and was read up to it."
                )
                return
