"""How each game is set up from the site's content. A game's `setup` module names its SETUP."""

from functools import cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from games.rules.registry import games, module_of

if TYPE_CHECKING:
    from games.setup import Setup


@cache
def setups() -> dict[str, "Setup"]:
    return {game: module.SETUP for game in games() if (module := module_of(game, "setup"))}


def title_of(game: str) -> str:
    """As players know it."""
    return str(setups()[game].title) if game in setups() else gettext(games()[game].title)


def tables() -> dict[str, "Setup"]:
    return {name: setup for name, setup in setups().items() if setup.is_table}
