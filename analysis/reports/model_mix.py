"""A condition that makes one model talk more can shift a figure, though no model's own moves."""

from collections.abc import Sequence
from statistics import fmean

from analysis.measures.measure import Measure
from analysis.reports.figures import Where
from analysis.reports.observations import SUBJECT, Observations


def shift_with_one_mix(
    seen: Observations, measure: Measure, signs: Sequence[int], cells: Sequence[Where]
) -> float:
    """How far a contrast of the cells would move if each model had its mean share in them all."""
    if any(SUBJECT in seen.unpooled(measure, cell) for cell in cells):
        return 0.0
    wholes, shift = [seen.estimate(measure, cell) for cell in cells], 0.0
    for model in sorted({name for cell in cells for name in seen.levels(measure, SUBJECT, cell)}):
        owns = [seen.estimate(measure, {**cell, SUBJECT: model}) for cell in cells]
        shares = [own.total / whole.total for own, whole in zip(owns, wholes, strict=True)]
        # Where it scored nothing, it is taken to be as it was elsewhere.
        usual = fmean([own.value for own in owns if own.value is not None] or [0])
        for sign, own, share in zip(signs, owns, shares, strict=True):
            shift += sign * (fmean(shares) - share) * (usual if own.value is None else own.value)
    return shift
