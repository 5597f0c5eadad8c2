"""Pooled figures, and sums of several, against known answers and by simulation."""

import numpy as np
import pytest
from scipy import stats

from analysis.statistics.clusters import Estimate
from analysis.statistics.comparisons import contrast
from analysis.statistics.pooling import pooled
from benchmarks.contrasts import KINDS, WORLDS, simulate


def test_on_shared_deals_a_pooled_difference_of_differences_is_the_paired_t_interval():
    values = np.random.default_rng(1).normal(size=(4, 3, 9)) + np.arange(9)
    terms = [pooled([Estimate.of(range(9), cell, "mean") for cell in side]) for side in values]
    by_deal = np.array([1, -1, -1, 1]) @ values.mean(axis=1)
    expected = stats.ttest_1samp(by_deal, 0).confidence_interval()
    assert contrast([1, -1, -1, 1], terms) == pytest.approx(expected)


def test_a_small_cell_weighs_as_much_as_a_large_one_and_widens_the_interval():
    large = Estimate.of(range(200), np.arange(200) % 2, "mean")
    small = Estimate.of(range(200, 203), [1, 2, 6], "mean")
    both = pooled([large, small])
    assert both.value == pytest.approx((0.5 + 3) / 2)
    assert both.interval().high - both.value == pytest.approx((small.interval().high - 3) / 2, 0.05)


def test_a_cell_with_nothing_gives_no_figure_and_one_with_one_cluster_no_interval():
    full = Estimate.of(range(20), np.arange(20) % 2)
    assert pooled([full, Estimate.of([0], [np.nan])]).value is None
    thin = pooled([full, Estimate.of([0, 0], [0, 1])])
    assert (thin.value, thin.interval(), contrast([1, -1], [thin, full])) == (0.5, None, None)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_holds_the_truth_finds_an_effect_and_seldom_supports_what_is_false(kind):
    data = ["rates, 40 deals", "rates, 6 deals", "rare, 40 deals", "skewed means, 6 deals"]
    found = [simulate(KINDS[kind], WORLDS[name], runs=60, seed=7) for name in data]
    assert 0.93 <= np.mean([(each.held, each.held_null) for each in found]) < 0.995
    assert np.mean([(each.false, each.falsely_same) for each in found]) <= 0.04
    assert min(found[0].found, found[0].same) >= 0.75
