"""Reads the lists that fixtures/ keeps for each language. Free of Django, for the rules to use."""

import tomllib
from pathlib import Path
from typing import Any

from rogue_common.paths import CONTENT_DIR


def languages_in(folder: str) -> list[str]:
    return sorted(_files(folder))


def read_lists(folder: str, language: str) -> dict[str, Any]:
    """The file for "it-CH", or else the one for "it". Without either, no lists."""
    files, code = _files(folder), language.lower().replace("_", "-")
    path = files.get(code) or files.get(code.partition("-")[0])
    return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}


def _files(folder: str) -> dict[str, Path]:
    return {path.stem.lower(): path for path in CONTENT_DIR.glob(f"fixtures/{folder}/*.toml")}
