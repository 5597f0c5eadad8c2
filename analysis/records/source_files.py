"""Lists the files that a hash covers. Finding none is an error, since it would prove nothing."""

from collections.abc import Collection, Iterable
from importlib import import_module
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from rogue_common.paths import CONTENT_DIR

# These hold what a browser is sent, and nothing that plays or measures a game.
_PAGES = ("static", "templates", "locale", "translations")


def source_files(*modules: str, without: Collection[str] = ()) -> dict[str, Path]:
    """Each module's file, or all of a package's code and data, by its path from the top package.

    `without` names modules and folders at the top of a package.
    """
    found: dict[str, Path] = {}
    for name in modules:
        module, place = import_module(name), name.replace(".", "/")
        if not hasattr(module, "__path__"):
            found[f"{place}.py"] = Path(str(module.__file__))
            continue
        files = {
            f"{place}/{within.as_posix()}": Path(folder, within)
            for folder in module.__path__
            for within in _files_in(Path(folder))
            if within.parts[0].removesuffix(".py") not in (*_PAGES, *without)
        }
        if not any(path.suffix == ".py" and path.stat().st_size for path in files.values()):
            raise ImproperlyConfigured(f"The package {name} has no source to hash.")
        found |= files
    return found


def word_lists(*folders: str) -> dict[str, Path]:
    """The files in these folders of fixtures/."""
    found: dict[str, Path] = {}
    for name in folders:
        folder = CONTENT_DIR / "fixtures" / name
        if not (files := _files_in(folder)):
            raise ImproperlyConfigured(f"There are no word lists to hash in {folder}.")
        found |= {f"fixtures/{name}/{within.as_posix()}": folder / within for within in files}
    return found


def _files_in(folder: Path) -> list[Path]:
    """Without what Python, an editor or a file manager leaves behind."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in paths if not _is_litter(path.parts))


def _is_litter(parts: Iterable[str]) -> bool:
    return any(part == "__pycache__" or part[0] in ".#" or part[-1] == "~" for part in parts)


def text_of(path: Path) -> str:
    """The same whatever the system's line endings. A file that is not text is escaped."""
    return path.read_text("utf-8-sig", errors="backslashreplace")
