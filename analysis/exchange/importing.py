"""Finds games to import at a path: Rogue's own export, or the original RogueAI's data."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from analysis.exchange.restoring import restore
from analysis.exchange.rogueai.reading import holds_games
from analysis.exchange.rogueai.saving import import_folder
from analysis.exchange.tables import TABLES
from rogue.exports import manifest
from rogue.exports.formats import FORMATS
from scenarios.files.archive import opened
from scenarios.files.text import BadFile

READS = "an export of Rogue's, or a data folder of the original RogueAI, as a folder or a .zip"

MOST_FILES = 200_000
_TABLE_FILES = {f"{table.name}.{form}" for table in TABLES for form in FORMATS}
_ROGUEAI_FOLDERS = {"stats", "sessions", "game_logs", "prompts"}


def import_path(path: Path, *, language: str = "", most_bytes: int | None = None) -> list[str]:
    """What `rogue import` prints: nothing, if the path holds no games."""
    if path.is_file() and path.suffix.lower() == ".zip":
        return import_zip(path, path.name, language=language, most_bytes=most_bytes)
    for folder in _folders(path):
        if manifest.is_ours(folder / manifest.NAME):
            return restore(folder, most_bytes)
        if _is_cut_short(folder):
            cause = "it is missing or damaged, so this export cannot be known to be whole."
            raise BadFile(manifest.NAME, f"{cause} Export again.")
        if holds_games(folder):
            return import_folder(folder, language)
    return []


def import_zip(
    file: Path | IO[bytes], name: str, *, language: str = "", most_bytes: int | None = None
) -> list[str]:
    with TemporaryDirectory(prefix="rogue-import-") as scratch:
        with opened(name, file) as archive:
            members = [one for one in archive.infolist() if _may_matter(one.filename)]
            room = shutil.disk_usage(scratch).free // 2
            room = min(room, most_bytes or room)
            if len(members) > MOST_FILES or sum(one.file_size for one in members) > room:
                limit = f"{room // 1_000_000:,} MB or {MOST_FILES:,} files"
                raise BadFile(name, f"it unpacks to more than {limit}. Import it as a folder.")
            archive.extractall(folder := Path(scratch, "upload"), members)
        if not members:
            return []
        while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
            folder = inside[0]
        return import_path(folder, language=language, most_bytes=most_bytes)


def games_inside(path: Path) -> Path | None:
    """A folder one level down that could be imported, for someone who named its parent."""
    for folder in sorted(path.glob("*/")):
        with suppress(OSError):
            if manifest.is_ours(folder / manifest.NAME) or holds_games(folder):
                return folder
    return None


def _folders(path: Path) -> Iterator[Path]:
    """People also name the manifest, or RogueAI's `.stats` or the file in it."""
    if path.is_file():
        if path.name != manifest.NAME and not path.match("game_stats*.json"):
            return
        path = path.parent
    path = path.resolve()
    yield path
    if path.name.removeprefix(".") in _ROGUEAI_FOLDERS - {"prompts"}:
        yield path.parent


def _is_cut_short(folder: Path) -> bool:
    """One or two such names could be someone's own spreadsheets."""
    return sum((folder / name).is_file() for name in _TABLE_FILES) > 2


def _may_matter(name: str) -> bool:
    path = PurePosixPath(name)
    if "__MACOSX" in path.parts or name.endswith("/"):
        return False
    is_table = path.suffix.removeprefix(".") in FORMATS or path.name == manifest.NAME
    return is_table or path.parent.name.removeprefix(".") in _ROGUEAI_FOLDERS
