"""The manual's list of measures is written by a script."""

from games.rules.registry import packages
from script.list_measures import PAGE, with_current_tables


def test_the_list_is_current():
    """If it is not, run `python script/list_measures.py`."""
    page = PAGE.read_text("utf-8")
    assert with_current_tables(page) == page


def test_an_outdated_definition_is_rewritten():
    page = PAGE.read_text("utf-8")
    outdated = page.replace("| Seconds from the deal to the reveal. |", "| Minutes. |")
    assert outdated != page and with_current_tables(outdated) == page


def test_every_shipped_game_has_its_table():
    page = PAGE.read_text("utf-8")
    shipped = [game for game, package in packages().items() if package.startswith("rogue_games.")]
    assert shipped and [game for game in shipped if f"measures.py: {game} -->" not in page] == []
