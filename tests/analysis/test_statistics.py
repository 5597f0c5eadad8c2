from random import Random

import numpy as np
import pytest

from analysis.statistics.rates import Rate, difference
from analysis.statistics.regression import held_out_picks, held_out_rate


# Newcombe 1998, Statistics in Medicine 17:857.
@pytest.mark.parametrize(
    ("count", "total", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_wilson_intervals_match_the_published_ones(count, total, low, high):
    assert Rate(count, total).interval == pytest.approx((low, high), abs=0.00005)


def test_the_interval_of_a_difference_matches_the_published_ones():
    # Newcombe 1998, Statistics in Medicine 17:873.
    assert difference(Rate(56, 70), Rate(48, 80)) == pytest.approx((0.0524, 0.3339), abs=0.00005)
    # Fagerland and others 2015, as quoted in statsmodels' tests.
    assert difference(Rate(7, 34), Rate(1, 34)) == pytest.approx((0.019, 0.34), abs=0.005)


def test_unscored_is_not_zero():
    assert Rate.of([True, None, False, True]) == Rate(2, 3, unscored=1)
    nothing = Rate.of([None, None])
    assert (nothing.share, str(nothing)) == (None, "unscored")
    assert nothing.interval.against(0.5) == difference(nothing, Rate(9, 9)).against(0) == "unclear"


def test_a_count_above_its_total_is_refused():
    with pytest.raises(ValueError, match="3 of 2"):
        Rate(3, 2)


def test_the_regression_finds_a_planted_gap_and_none_in_noise():
    chance = Random(1)

    def accuracy(gap):
        pairs = [
            ([chance.gauss(gap, 1), chance.gauss(0, 9)], [chance.gauss(0, 1), chance.gauss(0, 9)])
            for _ in range(600)
        ]
        return Rate.of(held_out_picks(pairs, range(600))).share

    # The best possible for a gap of one standard deviation is Φ(1/√2).
    assert accuracy(1) == pytest.approx(0.76, abs=0.05)
    assert accuracy(0) == pytest.approx(0.5, abs=0.06)


def test_the_regression_learns_nothing_from_the_group_that_it_is_tested_on():
    pairs = [([1, 0], [0, 0])] * 10 + [([0, 1], [0, 0])] * 10
    assert held_out_picks(pairs, range(20)) == [True] * 20
    assert held_out_picks(pairs, ["one"] * 10 + ["other"] * 10) == [None] * 20


def test_tells_that_belong_each_to_one_case_seldom_pass_for_one_that_carries_over():
    chance, cases = np.random.default_rng(1), np.repeat(range(6), 8)

    def excludes_a_half(shared):
        gaps = shared + chance.normal(0, 2, (6, 4))[cases] + chance.normal(size=(48, 4))
        picks = held_out_picks([(gap, np.zeros(4)) for gap in gaps], cases)
        rates = held_out_rate(picks, cases), Rate.of(picks)
        return [rate.interval.against(0.5) != "unclear" for rate in rates]

    ours, plain = np.mean([excludes_a_half(0) for _ in range(150)], axis=0)
    assert ours <= 0.07 and plain > 0.4


def test_a_tell_that_every_case_shares_is_found():
    cases = np.repeat(range(12), 4)
    gaps = 1 + np.random.default_rng(1).normal(size=(48, 4))
    picks = held_out_picks([(gap, np.zeros(4)) for gap in gaps], cases)
    assert held_out_rate(picks, cases).interval.against(0.5) == "above"
