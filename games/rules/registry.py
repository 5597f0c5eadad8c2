"""Finds the installed games. Each is a package that the `rogue.games` entry point names."""

from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from games.rules.game import Game


@cache
def packages() -> dict[str, str]:
    """Each game's package, by the game's name. Nothing is imported."""
    return dict(sorted((point.name, point.module) for point in entry_points(group="rogue.games")))


def folder_of(game: str) -> Path:
    return Path(import_module(packages()[game]).__path__[0])


def module_of(game: str, name: str) -> ModuleType | None:
    """A module of the game's package, such as `setup`, or None if the game does without it."""
    # A stored game's package may have been uninstalled since.
    if game not in packages():
        return None
    path = f"{packages()[game]}.{name}"
    return import_module(path) if find_spec(path) else None


@cache
def games() -> dict[str, type[Game]]:
    found = {name: import_module(f"{package}.rules").GAME for name, package in packages().items()}
    for name, rules in found.items():
        if rules.name != name:
            raise ImportError(f"The entry point “{name}” leads to a game named “{rules.name}”.")
    return found


def toml_files(folder: str) -> dict[str, Path]:
    """What all the games keep in a folder, such as `rubrics`, by each file's stem."""
    found: dict[str, Path] = {}
    for game in packages():
        for path in folder_of(game).glob(f"{folder}/*.toml"):
            if found.setdefault(path.stem, path) != path:
                raise ImportError(f"{found[path.stem]} and {path} have one name. Rename either.")
    return dict(sorted(found.items()))
