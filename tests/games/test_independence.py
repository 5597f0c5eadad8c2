"""The engine and the analysis serve every game alike, so their source names no table game."""

import re
from pathlib import Path

import pytest

import analysis
import games
from games.rules.registry import packages

TABLE_GAMES = [
    game
    for game, package in packages().items()
    if package.startswith("rogue_games.") and game != "interrogation"
]
# As in word_wolf, WordWolf, word-wolf and "Word Wolf". A plural's singular counts too.
NAMES = re.compile(
    "|".join(game.removesuffix("s").replace("_", "[ _-]?") for game in TABLE_GAMES), re.IGNORECASE
)
# Released migrations made this table for one game, and the admin keeps its name.
ALLOWED = {"games/models/series.py"}


@pytest.mark.parametrize("package", [games, analysis])
def test_the_source_names_no_table_game(package):
    folder = Path(package.__path__[0])
    paths = {path.relative_to(folder.parent).as_posix(): path for path in folder.rglob("*.py")}
    naming = {
        name: found[0]
        for name, path in paths.items()
        if "/migrations/" not in name and (found := NAMES.search(path.read_text("utf-8")))
    }
    assert paths and {name: naming[name] for name in naming.keys() - ALLOWED} == {}


@pytest.mark.parametrize("text", ["WordWolf.name", '"pass_as_human"', "a castaway", "Free chat"])
def test_a_name_is_found_however_it_is_spelled(text):
    assert NAMES.search(text)
