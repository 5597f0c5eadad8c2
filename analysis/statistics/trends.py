"""Whether a measure rises or falls over a series of games.

Each game of a series builds on the last, so their scatter about a line says nothing of the line's
error. Each series gives one slope, and the interval comes from how the series differ.
"""

from collections import defaultdict
from collections.abc import Mapping
from statistics import linear_regression

from analysis.statistics.clusters import Estimate


def slope(by_game: Mapping[int, Estimate]) -> Estimate:
    """The mean change from one game to the next. A series with one scored game is unscored."""
    series: dict[int, dict[int, float]] = defaultdict(dict)
    for number, found in by_game.items():
        for cluster, mean in zip(found.keys, found.sums / found.sizes, strict=True):
            series[cluster][number] = mean
    slopes = [
        linear_regression([*means], [*means.values()]).slope if len(means) > 1 else float("nan")
        for means in series.values()
    ]
    return Estimate.of([*series], slopes, "mean")
