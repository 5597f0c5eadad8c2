"""What a notebook imports. It needs no server, database or settings.

The site imports `rogue.measures`, so each function here imports its own needs when it is called.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from os import PathLike

    from rogue.loading import Data
    from rogue.playing import Play


def load(path: "str | PathLike[str]") -> "Data":
    """An export's tables as DataFrames. `path` is its folder, or its ZIP."""
    from rogue.loading import Data

    return Data(path)


def make(game: str, /, *, seed: int | str | None = None, **options: Any) -> "Play":
    """Deals a game in which you answer for every seat. The options are a plan's settings."""
    from rogue import playing

    return playing.make(game, seed, options)
