"""What a study of a given size can hope to see."""

from math import inf, sqrt
from statistics import NormalDist

POWER = 0.8


def smallest_detectable_difference(
    games_each: int, comparisons: int = 1, chance: float = POWER
) -> float:
    """The gap between two rates, one observation a game, that is found four times in five.

    It is for rates on either side of 50%, the hardest place, at the 5% level shared out among
    the comparisons. 1.0 means that not even 0% against 100% can be counted on.
    """
    if games_each < 1:
        return 1.0
    normal = NormalDist()
    level, power = normal.inv_cdf(1 - 0.025 / max(comparisons, 1)), normal.inv_cdf(chance)
    # gap * sqrt(2n) = level + power * sqrt(1 - gap²), solved for the gap.
    size = 2 * games_each
    if size <= level**2:
        return 1.0
    return (level * sqrt(size) + power * sqrt(size + power**2 - level**2)) / (size + power**2)


def smallest_detectable_effect(
    each: int, comparisons: int = 1, chance: float = POWER, *, groups: int = 2
) -> float:
    """The same in standard deviations: between two groups' means, or between one's and zero."""
    # Late, or every command would load SciPy.
    from scipy.stats import t

    if each < 2:
        return inf
    level, power = t.ppf([1 - 0.025 / max(comparisons, 1), chance], groups * (each - 1))
    return float(level + power) * sqrt(groups / each)
