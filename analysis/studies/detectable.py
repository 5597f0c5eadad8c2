"""For each hypothesis that is more than a plain pair, the least that its study can hope to show."""

from collections.abc import Iterator
from math import sqrt

from analysis.statistics.power import (
    POWER,
    smallest_detectable_difference,
    smallest_detectable_effect,
)
from analysis.studies.design import Design
from analysis.studies.groups import groups_of, strata_of

_TERMS = {1: "a trend", 2: "a gap", 4: "a difference of differences"}


def detectable(design: Design, clusters: int, family: int, *, of_cases: bool) -> Iterator[str]:
    """A condition has that many clusters. If they are cases, pooling brings no new ones."""
    plan, measures = design.plan, design.measures
    for number, hypothesis in enumerate(plan.hypotheses, 1):
        groups = groups_of(plan, hypothesis)
        strata = len(strata_of(plan, groups)) if hypothesis.pair else 1
        if not hypothesis.has_verdict or (hypothesis.is_plain and strata == 1):
            continue
        label = f"H{number}" + f", pooled {strata} ways" * (strata > 1)
        strata = 1 if of_cases else strata
        # Sameness is missed if either end of the interval crosses the margin.
        power = (1 + POWER) / 2 if hypothesis.within else POWER
        # Its interval has half the error of the others.
        tests = max(family, 1) * 2 if hypothesis.within else family
        what = "sameness within a margin" if hypothesis.within else _TERMS[len(groups)]
        if measures[groups[0].measure].kind == "rate" and not hypothesis.trend:
            size = smallest_detectable_difference(clusters * strata, tests, power)
            # Twice the terms have twice the variance.
            size *= sqrt(len(groups) / 2)
            is_hopeless, amount = size >= 0.995, f"{size * 100:.0f} points"
            if hypothesis.within and hypothesis.within < size:
                amount += f", which is wider than its {hypothesis.within * 100:g}"
        else:
            size = smallest_detectable_effect(clusters, tests, power, groups=len(groups))
            is_hopeless, amount = False, f"{size / sqrt(strata):.2g} standard deviations"
            amount += " of the series' slopes" * bool(hypothesis.trend)
        is_hopeless |= clusters < 2
        yield (
            f"{label}: nothing, with so few games"
            if is_hopeless
            else f"{label}: {what} of {amount}"
        )
