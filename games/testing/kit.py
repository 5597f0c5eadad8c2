"""What each game hands to the shared tests. A game's `kit` module names its KIT."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from games.rules.registry import packages


@dataclass
class Secret:
    """Two deals that the `unaware` must not tell apart before a Turn of a kind in `until`."""

    name: str
    settings: object
    one: dict
    other: dict
    unaware: tuple
    other_settings: object = None
    until: tuple = ("reveal",)


@dataclass
class Kit:
    rules: type
    # Settings by name; together they should reach every prompt and every branch of the rules.
    variants: dict
    secrets: list
    # Mends a random action that chance alone would rarely make legal: (game, request, raw) -> raw.
    mend: Callable = lambda game, request, raw: raw
    # If a seat can be told to lie: the same for telling the truth, and the measures of its lies.
    truthful: Callable = lambda game, request, raw: raw
    lies: tuple = ()


def kits():
    return [import_module(f"{package}.kit").KIT for package in packages().values()]
