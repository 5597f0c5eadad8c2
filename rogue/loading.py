"""An export as DataFrames."""

import json
import shutil
from os import PathLike
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

import pandas as pd

from games.rules.turns import Turn, sees
from rogue.exports import cells, manifest
from rogue.exports.cells import Type
from rogue.exports.formats import FORMATS
from scenarios.files.archive import opened
from scenarios.files.text import BadFile

_NO_MANIFEST = f"it has no {manifest.NAME}, so it is not an export, or it was cut short."
_DTYPES = {
    Type.TEXT: "str",
    Type.JSON: "object",
    Type.INTEGER: "Int64",
    Type.NUMBER: "float64",
    Type.FLAG: "boolean",
    Type.TIME: "datetime64[us, UTC]",
}


class Data:
    """Each table of an export is an attribute, and is read when it is first asked for.

    They are the same from any format: JSON is parsed, times are UTC, and missing text is "".
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = folder = Path(path).expanduser()
        if folder.name == manifest.NAME:
            folder = folder.parent
        elif folder.is_file():
            # It is deleted with this object.
            self._scratch = TemporaryDirectory(prefix="rogue-export-")
            folder = _unpacked(folder, Path(self._scratch.name))
        if not folder.exists():
            raise FileNotFoundError(f"There is no export at {folder}.")
        if not (folder / manifest.NAME).is_file():
            raise BadFile(self._path.name, _NO_MANIFEST)
        self._folder, self.manifest = folder.resolve(), manifest.verified(folder)

    @property
    def tables(self) -> list[str]:
        return list(self.manifest.tables)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "manifest":
            raise AttributeError(name)
        if name == "observations" and name not in self.tables:
            raise AttributeError(
                f"An export of Rogue {self.manifest.rogue_version} has no observations. To count "
                "them, run `rogue import` on it and then `rogue export`."
            )
        if name not in self.tables:
            raise AttributeError(
                f"There is no table “{name}”. There are: {', '.join(self.tables)}."
            )
        frame = vars(self)[name] = self._read(self.manifest.tables[name])
        return frame

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        filled = (f"{name}: {t.rows:,}" for name, t in self.manifest.tables.items() if t.rows)
        return f"<Export {self._path.name}; {', '.join(filled) or 'empty'}>"

    def messages(self, session_id: str | UUID, seat: str) -> list[dict[str, str]]:
        """What the seat said and was shown, in order, as one chat message for each turn.

        Its own moves are the assistant's. The prompts that a model was really sent are in `calls`.
        """
        turns = self.turns[self.turns.session_id == str(session_id)].sort_values("position")
        if turns.empty:
            raise ValueError(f"There is no game {session_id} in this export.")
        seats = list(self.seats[self.seats.session_id == str(session_id)].seat)
        if seat not in seats:
            raise ValueError(
                f"This game has no seat {seat!r}. It has: {', '.join(map(repr, seats))}."
            )
        stored = (
            Turn(t.kind, t.seat, t.text, t.data, t.private, t.audience, t.request_key, t.fallback)
            for t in turns.itertuples()
        )
        return [_message(turn, seat) for turn in stored if sees(seat, turn)]

    def _read(self, entry: manifest.Entry) -> pd.DataFrame:
        types = {name: Type(kind) for name, kind in entry.columns.items()}
        columns: dict[str, list[Any]] = {name: [] for name in types}
        try:
            for row in FORMATS[self.manifest.format].read(self._folder / entry.file):
                for name, kind in types.items():
                    missing = "" if kind == Type.TEXT else None
                    cell = row.get(name)
                    columns[name].append(missing if cell is None else cells.read(kind, cell))
        except ValueError as error:
            raise BadFile(entry.file, f"it cannot be read: {error}.") from error
        return pd.DataFrame(
            {name: pd.Series(columns[name], dtype=_DTYPES[kind]) for name, kind in types.items()}
        )


def _unpacked(path: Path, scratch: Path) -> Path:
    """The folder that holds the manifest, which may be below the archive's top."""
    with opened(path.name, path) as archive:
        named = [(PurePosixPath(each.filename), each) for each in archive.infolist()]
        homes = [n.parent for n, _ in named if n.name == manifest.NAME]
        if len(homes) != 1:
            raise BadFile(path.name, "it holds several exports." if homes else _NO_MANIFEST)
        members = [member for name, member in named if name.parent == homes[0] and name.name]
        if sum(each.file_size for each in members) > (room := shutil.disk_usage(scratch).free // 2):
            raise BadFile(path.name, f"it unpacks to more than {room // 1_000_000:,} MB.")
        paths = [archive.extract(each, scratch) for each in members]
    return Path(paths[0]).parent


def _message(turn: Turn, seat: str) -> dict[str, str]:
    """A move's thinking and notes are left out. They are in `turns.private`."""
    is_move = turn.seat == seat and not (turn.key.startswith("#") or turn.fallback)
    told = turn.data | (turn.private if turn.seat == seat and not is_move else {})
    data = json.dumps(told, ensure_ascii=False, sort_keys=True) if told else ""
    if is_move:
        return {"role": "assistant", "content": turn.text or data or f"[{turn.kind}]"}
    heading = " ".join(filter(None, [f"[{turn.seat or 'game'}: {turn.kind}]", data]))
    return {"role": "user", "content": f"{heading}\n{turn.text}".strip()}
