"""Two groups are compared by the interval of their difference, never by whether theirs overlap."""

from dataclasses import replace

from analysis.statistics.clusters import UNBOUNDED, Estimate
from analysis.statistics.rates import LEVEL, Interval, newcombe, widened


def corrected_level(comparisons: int) -> float:
    """Bonferroni's level: all the intervals hold together 95% of the time, or more."""
    return 1 - (1 - LEVEL) / max(comparisons, 1)


def difference(first: Estimate, second: Estimate, level: float = LEVEL) -> Interval | None:
    """For `first` minus `second`, built from their own intervals. None if either has none.

    For independent rates this is Newcombe's hybrid score interval. Groups that share games, such
    as two models at one table, are allowed for by their correlation. For means that share all
    their games, that gives the paired t interval.
    """
    if first.value is None or second.value is None or not (own := _gap(first, second, level)):
        return None
    others = (
        _crossed_gap(first.crossed.get(sort, first), second.crossed.get(sort, second), level)
        for sort in sorted({*first.crossed, *second.crossed})
    )
    bounds = Interval(-1.0, 1.0) if first.kind == "rate" else UNBOUNDED
    return widened(first.value - second.value, own, filter(None, others), bounds)


def _crossed_gap(first: Estimate, second: Estimate, level: float) -> Interval | None:
    """Rates on the same cases are compared as means are, so that what a case does to both cancels.

    Counts that match by chance do no harm here, since this interval can only widen another.
    """
    is_paired = first.shared(second) > 1
    one, other = (replace(each, kind="mean", scale=UNBOUNDED) for each in (first, second))
    return (is_paired and _gap(one, other, level)) or _gap(first, second, level)


def _gap(first: Estimate, second: Estimate, level: float) -> Interval | None:
    correlation = first.correlation(second)
    if first.kind == "rate" and correlation > 0:
        # Counts from a few games often match by chance, which must not shrink it to nothing.
        # Taking half a match off is Newcombe's continuity correction for paired rates.
        shared, matches = first.shared(second), first.matches(second)
        correlation *= min(shared / (shared + 4), 1 - 0.5 / max(matches, 0.5))
    elif correlation > 0:
        # What two means share cancels only if neither interval has been cut short.
        first, second = (replace(each, scale=UNBOUNDED) for each in (first, second))
    one, other = first.own_interval(level), second.own_interval(level)
    if first.value is None or second.value is None or one is None or other is None:
        return None
    found = newcombe(first.value, one, second.value, other, correlation)
    # A difference that never varied holds no clue to its spread.
    return found if found.high - found.low > 1e-6 * (one.high - one.low) else None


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
