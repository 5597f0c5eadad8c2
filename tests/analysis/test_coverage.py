"""A short run of benchmarks/coverage.py. Its bounds allow for the few runs and games."""

from statistics import fmean

import pytest

from analysis.records.record import Record
from analysis.studies.dealing import lay_out
from benchmarks.coverage import FOUR, as_in_0_1_0, long_study, plans, simulate, study_of
from scenarios.shipped import load_shipped

pytestmark = pytest.mark.slow

RUNS, SEED = 150, 7


@pytest.fixture(autouse=True)
def content(db):
    load_shipped()


def share(held):
    return fmean(map(fmean, held.values()))


def assert_honest(found):
    assert 0.92 <= share(found.figures) <= 0.99
    assert 0.92 <= share(found.differences) <= 0.99
    assert fmean(found.shown) <= 0.09


def test_intervals_hold_with_several_models_in_each_seat():
    name, changes = plans()["castaways, 4 × 4 models, 16 games"]
    study = study_of(name, changes | {"games": 32}, SEED)
    assert_honest(found := simulate(study, *long_study(study.plan, lay_out, 15), RUNS))
    assert found.missing < RUNS


def test_intervals_hold_over_cases_and_would_not_if_their_games_counted_apart():
    study = study_of("rogueai", {}, SEED)
    parts, each = long_study(study.plan, lay_out, 10)
    assert_honest(simulate(study, parts, each, RUNS))

    for part in parts:
        for entry in part:
            entry.record.scenario_family = None
    assert share(simulate(study, parts, each, RUNS).figures) < 0.92


def test_intervals_hold_on_the_first_releases_deals_and_did_not_as_it_counted(monkeypatch):
    changes = {"models": FOUR, "games": 24, "conditions": {"personas": [False]}}
    study = study_of("pass_as_human", changes, SEED)
    parts, each = long_study(study.plan, as_in_0_1_0, 20)
    assert 0.92 <= share(simulate(study, parts, each, RUNS).figures) <= 0.99

    monkeypatch.setattr(Record, "cluster", property(lambda record: record.id))
    assert share(simulate(study, parts, each, RUNS).figures) < 0.9


def test_each_series_is_one_observation_of_a_trend():
    study = study_of("word_wolf", {"games": 12, "series": 3}, SEED)
    found = simulate(study, *long_study(study.plan, lay_out, 15), RUNS)
    assert not found.missing
    assert share(found.differences) >= 0.9
