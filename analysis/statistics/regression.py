"""How well a logistic regression tells apart the two members of pairs that it has not seen."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from analysis.statistics.clusters import Estimate
from analysis.statistics.rates import Rate

Features = Sequence[float]

MOST_FOLDS = 10
_LEVEL = 1e-9


def held_out_picks(
    pairs: Sequence[tuple[Features, Features]], groups: Sequence[Hashable]
) -> list[bool | None]:
    """For each (target, other), whether a regression fitted on other groups picks the target.

    None where it scores the two alike. It sees only the difference within a pair, so whatever
    both members share, such as a talkative model, cannot sway it.
    """
    import numpy as np
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    if len(numbers) < 2:
        raise ValueError("Holding a group out takes at least two groups.")
    gaps = np.array([np.subtract(target, other) for target, other in pairs], dtype=float)
    scores = np.zeros(len(gaps))
    folds = GroupKFold(min(MOST_FOLDS, len(numbers)))
    for fitted, held_out in folds.split(gaps, groups=[numbers[group] for group in groups]):
        both_ways = np.vstack([gaps[fitted], -gaps[fitted]])
        regression = make_pipeline(StandardScaler(), LogisticRegression(fit_intercept=False))
        regression.fit(both_ways, np.repeat([1, 0], len(fitted)))
        scores[held_out] = regression.decision_function(gaps[held_out])
    return [bool(score > 0) if abs(score) > _LEVEL else None for score in scores]


def held_out_rate(picks: Sequence[bool | None], groups: Sequence[Hashable]) -> Rate:
    """The share of right picks, with an interval that allows for how they depend on each other.

    A group's picks stand or fall together, so it is worth one observation at most. Any two groups
    also train each other's regression, so a chance likeness counts twice and doubles the variance.
    """
    numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    values = [float("nan") if pick is None else pick for pick in picks]
    found = Estimate.of([numbers[group] for group in groups], values)
    worth = found.effective_total() / 2 if found.clusters > 1 else 0.5
    return replace(Rate.of(picks), worth=min(worth, found.clusters))
