"""Digests of the code and word lists that turn a game's rows into figures.

A change to these stops no study, since its games can be measured again. Its report says so.
"""

import ast
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from analysis.records.readings import WORD_LISTS
from analysis.records.source_files import source_files, text_of, word_lists
from games.rules.registry import packages
from scenarios.digests import digest_of

_IN_EVERY_GAME = (
    "analysis.judges",
    "analysis.labelling",
    "analysis.measures",
    "analysis.records",
    "analysis.reports",
    "analysis.statistics",
    "analysis.studies.exclusions",
    "analysis.studies.groups",
    "analysis.studies.hypothesis",
    "analysis.studies.measure_file",
    "analysis.studies.own_measures",
    "games.counting",
    "games.rules",
    "games.unblinding",
    "rogue.measures",
    # Other games' measures use its markers too.
    "rogue_games.interrogation.markers",
    "scenarios.checks",
    "scenarios.word_lists",
    "scenarios.words",
)


@cache
def fingerprints(game: str) -> dict[str, str]:
    """By path. Read once, since a process measures by the code that it started with."""
    own = source_files(packages()[game], without=("plans", "prompts", "published", "rubrics"))
    files = own | source_files(*_IN_EVERY_GAME) | word_lists(*WORD_LISTS)
    return {name: _fingerprint(path) for name, path in sorted(files.items())}


def changed_since(snapshot: Mapping[str, Any]) -> list[str]:
    """The paths that differ now. None, for a study that was imported or never registered."""
    if not (then := snapshot.get("analysis")):
        return []
    now = fingerprints(snapshot["plan"]["game"])
    return [path for path in sorted(then.keys() | now.keys()) if then.get(path) != now.get(path)]


@cache
def _fingerprint(path: Path) -> str:
    is_code = path.suffix == ".py"
    return digest_of(_shape(ast.parse(path.read_bytes())) if is_code else text_of(path))


def _shape(node: Any) -> Any:
    """Without comments or layout. `ast.dump` would differ between versions of Python."""
    if isinstance(node, ast.AST):
        parts = {name: _shape(part) for name, part in ast.iter_fields(node)}
        return [type(node).__name__, {name: part for name, part in parts.items() if part}]
    if isinstance(node, list):
        return [*map(_shape, node)]
    return None if node is None else repr(node)
