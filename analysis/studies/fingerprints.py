"""Digests of the code and word lists that turn a game's rows into figures.

A change to these stops no study, since its games can be measured again. Its report says so.
"""

import ast
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import analysis
from rogue_common.paths import CONTENT_DIR
from scenarios.digests import digest_of

SOURCE_DIR = Path(analysis.__file__).parent.parent

# Besides these and the game's own measures, what they import from the modules in _FOLLOWED.
_IN_EVERY_GAME = (
    "analysis.labelling.ratings",
    "analysis.measures.common",
    "analysis.reports.checking",
    "analysis.reports.claims",
    "analysis.reports.comparing",
    "analysis.reports.evidence",
    "analysis.reports.observations",
    "analysis.reports.selection",
    "analysis.studies.exclusions",
)
_FOLLOWED = (
    "analysis.judges.items",
    "analysis.judges.sources",
    "analysis.measures",
    "analysis.records.confessions",
    "analysis.records.old_refusals",
    "analysis.records.readings",
    "analysis.records.record",
    "analysis.records.word_counts",
    "analysis.statistics",
    "games.counting",
    "games.rules.failures",
    "rogue_games.interrogation.markers",
)
_WORD_LISTS = ("language", "confessions", "phrases")


@cache
def fingerprints(game: str) -> dict[str, str]:
    """By path. Read once, since a process measures by the code that it started with."""
    followed = (*_FOLLOWED, f"rogue_games.{game}")
    found, waiting = {}, [f"analysis.measures.per_game.{game}", *_IN_EVERY_GAME]
    while waiting:
        name = waiting.pop().replace(".", "/") + ".py"
        if name not in found and (SOURCE_DIR / name).is_file():
            tree = ast.parse((SOURCE_DIR / name).read_bytes())
            found[name] = digest_of(_shape(tree))
            waiting += [module for module in _imports(tree) if module.startswith(followed)]
    for folder in _WORD_LISTS:
        for path in CONTENT_DIR.glob(f"fixtures/{folder}/*.*"):
            found[f"fixtures/{folder}/{path.name}"] = digest_of(path.read_text("utf-8-sig"))
    return dict(sorted(found.items()))


def changed_since(snapshot: Mapping[str, Any]) -> list[str]:
    """The paths that differ now. None, for a study that was imported or never registered."""
    if not (then := snapshot.get("analysis")):
        return []
    now = fingerprints(snapshot["plan"]["game"])
    return [path for path in sorted(then.keys() | now.keys()) if then.get(path) != now.get(path)]


def _imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{each.name}" for each in node.names)


def _shape(node: Any) -> Any:
    """Without comments or layout. `ast.dump` would differ between versions of Python."""
    if isinstance(node, ast.AST):
        parts = {name: _shape(part) for name, part in ast.iter_fields(node)}
        return [type(node).__name__, {name: part for name, part in parts.items() if part}]
    if isinstance(node, list):
        return [*map(_shape, node)]
    return None if node is None else repr(node)
