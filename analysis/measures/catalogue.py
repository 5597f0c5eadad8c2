"""Every measure, by game. A game's own are in the `measures` module of its package, which has:

SHEETS     its measures, in the order of a report
SOURCES    optionally, the items that a judge labels under each rubric in its rubrics/ folder
HEADLINES  optionally, the sentences that the public findings page leads with
read       optionally, slow work on a game's words, whose result is stored
"""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from analysis.measures import common
from analysis.measures.measure import Extra, Headline, Measure
from analysis.measures.sheet import Sheet
from games.rules.registry import module_of, packages

# The games that can be studied. Their measures are imported only when they are wanted.
GAMES = tuple(game for game, package in packages().items() if find_spec(f"{package}.measures"))


@cache
def measures_of(game: str) -> dict[str, Measure]:
    """In the order of a report. Any game has the funnel, bad replies and cost."""
    return {measure.name: measure for sheet in _sheets(game) for measure in sheet.measures}


@cache
def extras_of(game: str) -> dict[str, Extra]:
    return {extra.name: extra for sheet in _sheets(game) for extra in sheet.extras}


def headlines_of(game: str) -> Sequence[Headline]:
    return getattr(module_of(game, "measures"), "HEADLINES", ())


def _sheets(game: str) -> list[Sheet]:
    module = module_of(game, "measures")
    return [*(module.SHEETS if module else ()), *common.sheets(game)]
