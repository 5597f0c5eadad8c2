"""Two groups are compared by the interval of their difference, never by whether theirs overlap."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from analysis.statistics.clusters import UNBOUNDED, Estimate
from analysis.statistics.rates import LEVEL, Interval, mover, widened


def corrected_level(comparisons: int) -> float:
    """Bonferroni's level: all the intervals hold together 95% of the time, or more."""
    return 1 - (1 - LEVEL) / max(comparisons, 1)


def margin_level(level: float) -> float:
    """Half the error, for a test of sameness: skewed data put most of an interval's at one end."""
    return (1 + level) / 2


def difference(first: Estimate, second: Estimate, level: float = LEVEL) -> Interval | None:
    """For `first` minus `second`.

    For independent rates this is Newcombe's hybrid score interval. For means that share all their
    games, it is the paired t interval.
    """
    return contrast([1, -1], [first, second], level)


def contrast(
    signs: Sequence[int], terms: Sequence[Estimate], level: float = LEVEL
) -> Interval | None:
    """For the terms added and subtracted, built from their own intervals. None if one has none.

    Terms that share games, such as two models at one table, are allowed for by their correlation.
    """
    if not (own := _joined(signs, terms, level)):
        return None
    others = (
        _crossed(signs, [term.crossed.get(sort, term) for term in terms], level)
        for sort in sorted({sort for term in terms for sort in term.crossed})
    )
    value = sum(sign * (term.value or 0) for sign, term in zip(signs, terms, strict=True))
    reach = len(terms) / 2
    bounds = Interval(-reach, reach) if terms[0].kind == "rate" else UNBOUNDED
    return widened(value, own, filter(None, others), bounds)


def _crossed(signs: Sequence[int], terms: Sequence[Estimate], level: float) -> Interval | None:
    """Rates on the same cases are compared as means are, so that what a case does to both cancels.

    Counts that match by chance do no harm here, since this interval can only widen another.
    """
    is_paired = any(one.shared(other) > 1 for one, other in combinations(terms, 2))
    means = [replace(term, kind="mean", scale=UNBOUNDED) for term in terms]
    return (is_paired and _joined(signs, means, level)) or _joined(signs, terms, level)


def _joined(signs: Sequence[int], terms: Sequence[Estimate], level: float) -> Interval | None:
    correlations, cancels = {}, False
    for one, other in combinations(range(len(terms)), 2):
        correlation = terms[one].correlation(terms[other])
        if correlation * signs[one] * signs[other] < 0:
            cancels = True
            correlation *= _trust(terms[one], terms[other])
        correlations[one, other] = correlation
    if cancels and terms[0].kind == "mean":
        # What means share cancels only if no interval has been cut short.
        terms = [replace(term, scale=UNBOUNDED) for term in terms]
    intervals = list(filter(None, (term.own_interval(level) for term in terms)))
    if len(intervals) < len(terms):
        return None
    found = mover(signs, [term.value or 0 for term in terms], intervals, correlations)
    # A difference that never varied holds no clue to its spread.
    return found if found.high - found.low > 1e-6 * (intervals[0].high - intervals[0].low) else None


def _trust(one: Estimate, other: Estimate) -> float:
    """How much of their correlation may narrow an interval."""
    if one.kind == "mean":
        return 1.0
    # Counts from a few games often match by chance, which must not shrink it to nothing.
    # Taking half a match off is Newcombe's continuity correction for paired rates.
    shared, matches = one.shared(other), one.matches(other)
    matches = matches if one.correlation(other) > 0 else -matches
    return min(shared / (shared + 4), 1 - 0.5 / max(matches, 0.5))


def fisher(first: Estimate, second: Estimate) -> float | None:
    """The two-sided exact p, where it is valid: rates with no cluster counted twice."""
    groups = (first, second)
    if not all(group.kind == "rate" and group.total and group.is_independent for group in groups):
        return None
    if first.shared(second) or first.crossed or second.crossed:
        return None
    from scipy.stats import fisher_exact

    table = [[round(group.sum), group.total - round(group.sum)] for group in groups]
    return float(fisher_exact(table).pvalue)
