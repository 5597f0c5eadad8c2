"""The methods' paragraphs on the kinds of comparison that a study made."""

from collections.abc import Sequence

from analysis.reports.comparing import Comparison

_POOLING = (
    "A pooled figure is the mean of its conditions' own figures. Each has the same weight on every "
    "side of a comparison, however many observations it gave. Its variance comes from a jackknife "
    "that leaves each whole cluster out of all those conditions at once, with Satterthwaite's "
    "degrees of freedom. A level at which the measure had no occasion on any side, or a named "
    "model had no seat, is left out. Any other condition with fewer than two scored clusters "
    "leaves the hypothesis untested."
)
_ACROSS = (
    "A difference of differences is on the measure's own scale, and not on the log odds. Its "
    "interval joins those of the four figures by the method of variance estimates recovery, which "
    "extends Newcombe's, with the same allowance for the clusters that any two share."
)
_SLOPES = (
    "Two trends are compared as means of their series' slopes. Series that had the same deals "
    "are paired."
)
_MEASURES = (
    "Two measures are compared on the same games, paired by cluster. Where both are about the same "
    "replies, each counts only those that both scored. Otherwise each keeps its own denominator."
)
_MIX = (
    "Within a condition every observation weighs the same, so a model that gives more of them "
    "counts for more. Where a hypothesis pools or confines its conditions, crosses them or has a "
    "margin, and they seat the same models, its interval is stretched by as far as the difference "
    "would move if each model had its mean share on every side."
)
_SAMENESS = (
    "A hypothesis with a margin is supported if the whole interval lies within it, and "
    "contradicted if the whole interval lies beyond it. The interval has half the error rate of "
    "the other declared tests, since skewed data put most of that at one end. A measure that never "
    "varied supports no such hypothesis."
)


def on_contrasts(compared: Sequence[Comparison]) -> dict[str, str]:
    return {
        "Pooling": _POOLING * any(each.first.pooled for each in compared),
        "Differences of differences": _ACROSS * any(each.others for each in compared),
        "Slopes": _SLOPES * any(each.is_trend and each.second for each in compared),
        "Two measures": _MEASURES * any(each.other_measure for each in compared),
        "The mix of models": _MIX * any(each.allows_for_mix for each in compared),
        "Equivalence": _SAMENESS * any(each.margin for each in compared),
    }
