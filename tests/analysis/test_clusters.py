from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.stats import multinomial, norm, ttest_1samp, ttest_ind, ttest_rel

from analysis.statistics.clusters import Estimate
from analysis.statistics.comparisons import corrected_level, difference, fisher
from analysis.statistics.power import smallest_detectable_difference, smallest_detectable_effect
from analysis.statistics.rates import Interval, wilson
from analysis.statistics.trends import slope

TRIALS = 600


def independent(count, total, first_game=0):
    return Estimate.of(np.arange(total) + first_game, np.arange(total) < count)


def clustered(sums, sizes, kind="rate"):
    return Estimate(np.arange(len(sums)), np.array(sums), np.array(sizes), kind)


def games(chance, number, rate, likeness):
    """Games of 4 to 20 observations, which within a game have the correlation `likeness`."""
    weight = (1 - likeness) / likeness
    sizes = chance.integers(4, 21, number)
    return chance.binomial(sizes, chance.beta(rate * weight, (1 - rate) * weight, number)), sizes


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


def test_with_one_observation_a_game_the_interval_is_wilsons():
    assert independent(81, 263).interval() == wilson(81 / 263, 263)


@pytest.mark.parametrize(
    ("first", "second", "expected", "within"),
    [
        # Newcombe 1998, Statistics in Medicine 17:873.
        ((56, 70), (48, 80), (0.0524, 0.3339), 0.00005),
        # Fagerland and others 2015, as quoted in statsmodels' tests.
        ((7, 34), (1, 34), (0.019, 0.34), 0.005),
    ],
)
def test_between_independent_rates_the_interval_is_newcombes(first, second, expected, within):
    gap = difference(independent(*first), independent(*second, 5000))
    assert gap == pytest.approx(expected, abs=within)


def test_rates_whose_intervals_overlap_may_still_differ():
    free, honest = independent(76, 109), independent(58, 108, 5000)
    assert free.interval().low < honest.interval().high
    assert difference(free, honest) == pytest.approx((0.031, 0.282), abs=0.0005)
    assert difference(free, honest, corrected_level(5)).against(0) == "unclear"


# R 3.6.2's fisher.test, as quoted in SciPy's tests (BSD-3-Clause).
@pytest.mark.parametrize(
    ("a", "b", "c", "d", "p"),
    [
        (100, 2, 1000, 5, 0.1300759363430016),
        (2, 7, 8, 2, 0.02301413756522116),
        (5, 0, 1, 4, 0.04761904761904762),
        (0, 1, 3, 2, 1),
        (200, 7, 8, 300, 2.005657880389071e-122),
    ],
)
def test_fishers_p_matches_r(a, b, c, d, p):
    found = fisher(independent(a, a + b), independent(c, c + d, 5000))
    assert found == pytest.approx(p, rel=1e-6, abs=0)


def test_fishers_p_is_withheld_when_observations_share_a_game():
    assert fisher(clustered([1, 2], [3, 3]), independent(1, 5, 5000)) is None
    assert fisher(independent(1, 5), independent(4, 5)) is None


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.8])
def test_clustered_intervals_cover_the_truth_95_times_in_100_where_wilsons_do_not(rate):
    chance = np.random.default_rng(1)
    found = [clustered(*games(chance, 40, rate, 0.2)) for _ in range(TRIALS)]
    assert 0.93 <= coverage([each.interval() for each in found], rate) <= 0.975
    assert coverage([wilson(each.value, each.total) for each in found], rate) < 0.8


@pytest.mark.parametrize("number", [3, 6, 15])
@pytest.mark.parametrize("rate", [0.02, 0.98])
def test_they_hold_with_few_games_and_extreme_rates_where_a_bootstrap_does_not(number, rate):
    chance = np.random.default_rng(2)
    samples = [games(chance, number, rate, 0.2) for _ in range(TRIALS)]

    def percentiles(sums, sizes):
        picks = chance.integers(number, size=(200, number))
        return np.sort(sums[picks].sum(1) / sizes[picks].sum(1))[[5, 194]]

    assert coverage([clustered(*sample).interval() for sample in samples], rate) >= 0.94
    assert coverage([percentiles(*sample) for sample in samples], rate) < 0.8


@pytest.mark.parametrize("number", [4, 30])
def test_the_interval_of_a_mean_covers_the_truth(number):
    chance = np.random.default_rng(3)

    def interval():
        sizes = chance.integers(4, 21, number)
        sums = sizes * chance.normal(50, 10, number) + chance.normal(0, 20 * np.sqrt(sizes))
        return clustered(sums, sizes, "mean").interval()

    assert 0.93 <= coverage([interval() for _ in range(TRIALS)], 50) <= 0.985


@pytest.mark.parametrize("together", [1, -1], ids=["rising together", "at each other's cost"])
@pytest.mark.parametrize("number", [5, 40])
def test_the_difference_between_models_at_one_table_covers_the_truth(together, number):
    chance = np.random.default_rng(4)

    def interval():
        table, sizes = chance.uniform(-0.35, 0.35, number), np.full(number, 10)
        first = clustered(chance.binomial(sizes, 0.55 + table), sizes)
        return difference(first, clustered(chance.binomial(sizes, 0.45 + together * table), sizes))

    most = 0.98 if number > 10 else 1
    assert 0.925 <= coverage([interval() for _ in range(TRIALS)], 0.1) <= most


@pytest.mark.parametrize("number", [2, 6])
def test_a_trend_is_covered_though_each_game_of_a_series_builds_on_the_last(number):
    chance = np.random.default_rng(7)

    def interval():
        walks = chance.normal(-1, 3, (8, number)).cumsum(axis=0)
        by_game = {n: Estimate.of(range(number), row, "mean") for n, row in enumerate(walks)}
        return slope(by_game).interval()

    assert 0.93 <= coverage([interval() for _ in range(TRIALS)], -1) <= 0.975


def test_a_game_that_is_missing_leaves_a_gap_in_its_series():
    values = {1: [9, 5], 2: [None, None], 4: [3, None]}
    found = slope({n: Estimate.of([0, 1], row, "mean") for n, row in values.items()})
    assert (found.value, found.total, found.unscored) == (-2, 1, 1)


def test_one_series_gives_a_rate_but_no_interval():
    series = clustered([14], [15])
    assert (series.value, series.interval()) == (14 / 15, None)
    assert difference(series, independent(5, 10, 5000)) is None


@pytest.mark.parametrize("number", [3, 10])
def test_means_near_the_top_of_their_scale_stay_on_it_and_their_difference_is_covered(number):
    chance = np.random.default_rng(6)

    def estimate(mean, first_game):
        values = 100 * chance.beta(mean / 10, 10 - mean / 10, number)
        return Estimate.of(np.arange(number) + first_game, values, "mean", Interval(0, 100))

    pairs = [(estimate(85, 0), estimate(70, 5000)) for _ in range(TRIALS)]
    assert max(high.interval().high for high, _ in pairs) == 100
    assert coverage([difference(*pair) for pair in pairs], 15) >= 0.94


def test_means_of_the_same_games_get_the_paired_t_interval():
    pairs = np.random.default_rng(8).multivariate_normal([9, 8], [[1, 0.9], [0.9, 1]], 8).T
    scale = Interval(0, pairs[0].mean() + 0.1)
    first, second = (Estimate.of(range(8), values, "mean", scale) for values in pairs)
    assert difference(first, second) == pytest.approx(ttest_rel(*pairs).confidence_interval())
    assert difference(first, Estimate.of(range(8), pairs[0] - 1, "mean")) is None


def test_rates_from_ten_shared_deals_are_covered_though_the_deal_makes_no_difference():
    """The rates are 50% and 30%. Every outcome is weighed, so nothing is drawn."""
    held = 0
    for cells in product(range(11), repeat=3):
        if sum(cells) <= 10:
            counts = [*cells, 10 - sum(cells)]
            pair = (np.repeat(values, counts) for values in ([1, 1, 0, 0], [1, 0, 1, 0]))
            gap = difference(*(Estimate.of(range(10), values) for values in pair))
            held += multinomial.pmf(counts, 10, [0.15, 0.35, 0.15, 0.35]) * (
                gap.low <= 0.2 <= gap.high
            )
    assert 0.94 <= held <= 0.96


def test_cases_and_people_that_cut_across_each_other_both_widen_an_interval():
    chance = np.random.default_rng(9)
    people, cases = (each.ravel() for each in np.indices((12, 8)))

    def estimates():
        values = chance.normal(size=12)[people] + chance.normal(size=8)[cases]
        values += chance.normal(size=96)
        by = {"person": people, "case": cases}
        crossed = {sort: Estimate.of(keys, values, "mean") for sort, keys in by.items()}
        return replace(Estimate.of(range(96), values, "mean"), crossed=crossed)

    found = [estimates() for _ in range(TRIALS)]
    assert 0.93 <= coverage([each.interval() for each in found], 0) <= 0.98
    assert coverage([each.crossed["case"].interval() for each in found], 0) < 0.93


def test_a_mean_that_never_varied_claims_no_certainty():
    assert clustered([0.3, 0.6, 0.9], [3, 6, 9], "mean").interval() is None


def test_unscored_observations_are_in_neither_count_nor_total():
    found = Estimate.of(range(4), [1, None, 0, None])
    assert (found.sum, found.total, found.unscored) == (1, 2, 2)
    nothing = Estimate.of([0], [None])
    assert (nothing.value, nothing.interval(), nothing.unscored) == (None, None, 1)


@pytest.mark.parametrize(("each", "comparisons"), [(50, 1), (200, 4)])
def test_the_smallest_detectable_difference_is_found_four_times_in_five(each, comparisons):
    gap = smallest_detectable_difference(each, comparisons)
    high, low = np.random.default_rng(5).binomial(each, [0.5 + gap / 2, 0.5 - gap / 2], (9999, 2)).T
    pooled = (high + low) / (2 * each)
    scores = (high - low) / np.sqrt(2 * each * pooled * (1 - pooled))
    assert np.mean(scores > norm.ppf(1 - 0.025 / comparisons)) == pytest.approx(0.8, abs=0.04)


@pytest.mark.parametrize(("each", "comparisons"), [(4, 1), (30, 3)])
def test_the_smallest_detectable_effect_is_found_four_times_in_five(each, comparisons):
    one, other = np.random.default_rng(5).normal(size=(2, each, 9999))
    gap = smallest_detectable_effect(each, comparisons)
    trend = smallest_detectable_effect(each, comparisons, groups=1)

    for test in ttest_ind(one + gap, other), ttest_1samp(one + trend, 0):
        assert np.mean(test.pvalue < 0.05 / comparisons) == pytest.approx(0.8, abs=0.02)
