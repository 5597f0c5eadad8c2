"""The files beside a plan: cases, rubrics, measures and agents. Each is pre-registered.

Only a plan that was given on this process's command line has a folder. Any other reads the copies
of its data files that its study keeps, and runs no Python.
"""

import hashlib
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from analysis.studies.errors import CannotRun, Location, PlanError
from analysis.studies.plan import Plan
from analysis.studies.plan_file import read_plan
from scenarios.files.text import BadFile, TextFile

MOST_FILES = 200
MOST_CHARACTERS = 200_000

# Each plan with its folder, by the plan's name.
_given: dict[str, tuple[Plan, Path]] = {}


class NotHere(PlanError):
    """This process was not given the file. Another may have been."""


@contextmanager
def given(path: Path) -> Iterator[TextFile]:
    """The plan at `path`, whose files may be read and run meanwhile. For command lines only."""
    file = TextFile.read(path)
    plan, before = read_plan(file), dict(_given)
    _given[plan.name] = plan, path.resolve().parent
    try:
        yield file
    finally:
        _given.clear()
        _given.update(before)


class PlanFiles:
    def __init__(self, plan: str, snapshot: Mapping[str, Any] | None = None) -> None:
        # The plan as the command line gave it, which a stored one need not match.
        given: tuple[Plan | None, Path | None] = _given.get(plan) or (None, None)
        self.plan, self._folder = given
        self._kept: Mapping[str, dict[str, str]] = (snapshot or {}).get("files") or {}
        # What has been asked for, as a snapshot keeps it.
        self.used: dict[str, dict[str, str]] = {}
        # Of the files whose encoding was a guess.
        self.warnings: dict[str, list[str]] = {}

    @property
    def are_here(self) -> bool:
        """Whether the plan was given on this process's command line."""
        return self._folder is not None

    def pin(self, name: str, location: Location) -> None:
        """Enter a file in the pre-registration, without running it."""
        if self.are_here or name not in self._kept:
            self.read(name, location)
        else:
            self.used[name] = self._kept[name]

    def read(self, name: str, location: Location) -> TextFile:
        """`location` is the plan's key that names the file."""
        if self._folder:
            file = _read(self._folder, name, location)
        elif "text" in self._kept.get(name, {}):
            file = TextFile(name, self._kept[name]["text"])
        else:
            raise _not_here(name, location)
        self.used[name], self.warnings[name] = _entry(file), file.warnings
        if len(self.used) > MOST_FILES:
            raise PlanError(location, f"a plan has at most {MOST_FILES} files")
        return file

    def module(self, name: str, location: Location) -> ModuleType:
        if not name.endswith(".py"):
            raise PlanError(location, f"“{name}” must be a Python file, whose name ends in .py")
        # A stored plan of the same name, such as an imported one, may name any file in the folder.
        if not (self._folder and self.plan and name in _python_of(self.plan)):
            raise _not_here(name, location)
        return _run(self._folder / name, self.read(name, location))

    def lacking(self) -> list[str]:
        """The snapshot's files that this process cannot use as they were registered."""
        return [name for name, kept in self._kept.items() if not self._has(name, kept["sha256"])]

    def _has(self, name: str, sha256: str) -> bool:
        try:
            return _entry(self.read(name, ()))["sha256"] == sha256
        except CannotRun:
            return False


def _python_of(plan: Plan) -> set[str]:
    return {*plan.measures, *(each.agent.partition(":")[0] for each in plan.define.values())}


def _not_here(name: str, location: Location) -> NotHere:
    cause = f"“{name}” is read only beside a plan that is given on the command line"
    return NotHere(location, f"{cause}, as in: rogue study run plan.toml")


def _read(folder: Path, name: str, location: Location) -> TextFile:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or not name.isprintable() or set(name) & set("\\:"):
        raise PlanError(location, f"“{name[:80]}” must be in the plan's folder, or below it")
    if not (folder / path).is_file():
        raise PlanError(location, f"there is no file “{name[:80]}” in {folder}")
    try:
        file = TextFile.read(folder / path)
    except BadFile as error:
        raise CannotRun(str(error)) from None
    if len(file.text) > MOST_CHARACTERS:
        raise PlanError(location, f"“{name}” has more than {MOST_CHARACTERS:,} characters")
    return TextFile(name, file.text, file.encoding)


def _entry(file: TextFile) -> dict[str, str]:
    """Python is kept by its hash alone, so that nothing stored could ever be run."""
    entry = {"sha256": hashlib.sha256(file.text.encode()).hexdigest()}
    return entry if file.name.endswith(".py") else entry | {"text": file.text}


@cache
def _run(path: Path, file: TextFile) -> ModuleType:
    """Once for each wording. What runs is the text that was hashed."""
    module = ModuleType(f"plan_{path.stem}_{_entry(file)['sha256'][:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses and pydantic look it up.
    try:
        exec(compile(file.text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and not lines:
            lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
        raise CannotRun(str(BadFile(file.name, cause, lines[-1] if lines else None))) from None
    return module
