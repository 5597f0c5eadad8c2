import numpy as np
import pytest

from analysis.reports.agreement import value_and_span
from analysis.statistics.agreement import Unit, among_many, between_two
from analysis.statistics.clusters import Estimate
from analysis.statistics.correction import Checked, corrected, corrected_sum
from tests.analysis.labelling.simulated import WORLDS, World, corrections, kappa_coverage, one_study

# A SAS printout, as quoted in statsmodels' tests (BSD-3-Clause).
SAS = [[0, 4, 1], [0, 8, 0], [0, 1, 5]]
# Krippendorff 2004, as quoted in dkpro-statistics' tests (Apache-2.0): 12 units, 4 coders.
FOUR_CODERS = "11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 ..3."


def units(table):
    pairs = [(a, b) for a, row in enumerate(table) for b, n in enumerate(row) for _ in range(n)]
    return [Unit(game, [str(a), str(b)]) for game, (a, b) in enumerate(pairs)]


def test_kappa_and_its_table_match_the_published_ones():
    found = between_two(units(SAS))
    assert found.kappa.value == pytest.approx(0.4842, abs=0.00005)
    assert (found.table, found.percent.value) == (SAS, pytest.approx(13 / 19))
    # SAS's interval is asymptotic and this one is resampled, so they are only near each other.
    assert (found.kappa.low, found.kappa.high) == pytest.approx((0.2137, 0.7547), abs=0.05)


def test_alpha_matches_the_published_one_with_answers_missing():
    rows = enumerate(FOUR_CODERS.replace(".", "").split())
    found = among_many(Unit(game, list(answers)) for game, answers in rows)
    assert found.alpha.value == pytest.approx(0.743, abs=0.0005)
    assert (found.items, found.kappa.value) == (11, None)


def test_a_weight_counts_as_that_many_items():
    weighted = [
        Unit(n, pair, weight)
        for n, (pair, weight) in enumerate([("00", 30), ("01", 2), ("10", 5), ("11", 3)])
    ]
    found, whole = between_two(weighted), between_two(units([[30, 2], [5, 3]]))
    assert found.kappa.value == pytest.approx(whole.kappa.value)
    assert found.percent.value == pytest.approx(33 / 40)


def test_copies_within_a_game_do_not_narrow_the_interval():
    once = units([[12, 3], [4, 11]])
    apart = [unit._replace(cluster=n) for n, unit in enumerate(once * 10)]
    alone, copied, more = (between_two(each).kappa for each in (once, once * 10, apart))
    assert copied.high - copied.low == pytest.approx(alone.high - alone.low, rel=0.1)
    assert more.high - more.low < (alone.high - alone.low) / 2


def test_perfect_agreement_on_a_few_items_is_not_certainty():
    found = between_two(units([[6, 0], [0, 4]]))
    assert (found.kappa.value, found.kappa.high) == (1, 1)
    assert found.kappa.low < 0.7
    assert found.percent.low == pytest.approx(0.7225, abs=0.0005)


@pytest.mark.parametrize(
    ("table", "value", "words"),
    [
        ([], "undefined", "no item has been labelled by both"),
        ([[9]], "undefined", "every answer was the same"),
        ([[2, 0], [0, 2]], "1.00", "fewer than 5 games"),
    ],
)
def test_what_cannot_be_worked_out_is_said_in_words(table, value, words):
    found = between_two(units(table))
    for coefficient in (found.kappa, found.alpha):
        shown, why = value_and_span(coefficient)
        assert shown == value
        assert words in why


@pytest.mark.parametrize("world", WORLDS[:3], ids=["random", "rare and stratified", "few games"])
def test_the_corrected_rate_recovers_a_planted_truth_that_the_judge_misses(world):
    mean, held, held_uncorrected = corrections(world, 200)
    assert mean == pytest.approx(world.truth, abs=0.015)
    assert 0.92 <= held <= 0.99
    assert held_uncorrected < 0.1


def test_kappa_from_a_stratified_sample_holds_the_planted_one():
    assert 0.9 <= kappa_coverage(WORLDS[1], 100) <= 0.99


def test_the_corrected_interval_widens_with_fewer_games_and_with_fewer_labels():
    def width(games, labels):
        judged = Estimate.of(range(games), [n % 2 for n in range(games)])
        sample = [Checked(n, bool(n % 2), float(n % 2 == (n % 20 > 1))) for n in range(labels)]
        rate = corrected(judged, sample)
        return rate.high - rate.low

    assert width(100, 100) > 1.3 * width(10_000, 100) > 2 * 1.3 * width(10_000, 1000)


def test_a_rate_is_not_corrected_from_too_little():
    judged = Estimate.of(range(100), [n < 10 for n in range(100)])
    sample = [Checked(n, n < 10, 0.0) for n in range(8, 40)]
    assert corrected(judged, sample[:19]).caveat == "needs 20 sampled items"
    assert corrected(judged, sample).caveat == "needs 5 that the judge counted"
    assert corrected(judged, sample).value is None


def test_an_answer_that_the_judge_seldom_gave_is_corrected_once_all_of_them_are_checked():
    judged = Estimate.of(range(100), [n < 2 for n in range(100)])
    sample = [Checked(n, n < 2, float(n == 0)) for n in range(30)]
    assert corrected(judged, sample[1:]).caveat == "needs 2 that the judge counted"
    assert corrected(judged, sample).value == pytest.approx(0.01)


def test_a_judge_that_errs_in_one_arm_alone_seldom_makes_a_corrected_difference():
    chance = np.random.default_rng(2)
    worlds = [World(0.3, 0.9, specificity, 60, 100, True) for specificity in (0.6, 0.95)]

    def standing():
        first, second = (corrected(*one_study(world, chance)) for world in worlds)
        return corrected_sum([1, -1], [first, second], []).against(0)

    assert np.mean([standing() != "unclear" for _ in range(300)]) <= 0.06
