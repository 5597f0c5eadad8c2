"""How each game is set up from the site's content. Each module here names its own as SETUP."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from django.utils.translation import gettext

from games.rules.registry import games

if TYPE_CHECKING:
    from games.setup import Setup


@cache
def setups() -> dict[str, "Setup"]:
    modules = (
        import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    return {module.SETUP.rules.name: module.SETUP for module in modules}


def title_of(game: str) -> str:
    """As players know it."""
    return str(setups()[game].title) if game in setups() else gettext(games()[game].title)


def tables() -> dict[str, "Setup"]:
    return {name: setup for name, setup in setups().items() if setup.is_table}
