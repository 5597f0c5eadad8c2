"""Which of many features go with one member of a pair, with the false alarms of all held to 5%."""

from collections import Counter
from collections.abc import Sequence, Set

from analysis.statistics.rates import LEVEL

SHUFFLES = 999
# All the shuffles at once would take too much memory in a large study.
BATCHES = 9


def lopsided(pairs: Sequence[tuple[Set[str], Set[str]]]) -> list[str]:
    """The features that one side has more often than chance allows, the most lopsided first.

    It is Westfall and Young's max-T test on McNemar's statistic. The sides of each pair are
    swapped at random, and a feature must beat the best of all features in 95% of the shuffles.
    """
    import numpy as np
    from scipy.sparse import coo_array

    one_sided = Counter(feature for first, second in pairs for feature in first ^ second)
    # A rarer feature could never be significant, and would only raise the bar for the others.
    features = sorted(each for each, n in one_sided.items() if 2 * 0.5**n <= 1 - LEVEL)
    if not features:
        return []
    column = {feature: at for at, feature in enumerate(features)}
    cells = [
        (1 if feature in first else -1, column[feature], row)
        for row, (first, second) in enumerate(pairs)
        for feature in first ^ second
        if feature in column
    ]
    signs, columns, rows = np.array(cells).T
    gaps = coo_array((signs, (columns, rows)), shape=(len(features), len(pairs))).tocsr()
    spread = np.sqrt([one_sided[feature] for feature in features])
    seen = np.abs(gaps.sum(axis=1)) / spread
    # Seeded, so that the same games always give the same report.
    chance = np.random.default_rng(0)
    swaps = (chance.choice([-1, 1], (len(pairs), SHUFFLES // BATCHES)) for _ in range(BATCHES))
    best = np.sort(np.hstack([(np.abs(gaps @ swap).T / spread).max(axis=1) for swap in swaps]))
    bar = best[round(LEVEL * (SHUFFLES + 1)) - 1]
    return [features[at] for at in np.argsort(-seen, kind="stable") if seen[at] > bar]
