"""What stored games share decides what their intervals count as independent."""

from collections import Counter

import pytest

from analysis.findings import counters
from analysis.reports.report import build
from analysis.statistics.rates import wilson
from analysis.studies import control, shipped
from analysis.studies.dealing import lay_out
from analysis.studies.design import schedule
from analysis.studies.forecast import Forecast
from analysis.studies.plan_file import read_plan
from benchmarks.coverage import as_in_0_1_0
from games.models import Seat
from games.testing.playing import step
from rogue_games.castaways import kit as castaways
from scenarios.files.text import TextFile
from scenarios.models import Scenario
from scenarios.shipped import load_shipped
from tests.analysis.reported import enrol, interrogations, study_of
from tests.analysis.studies.helpers import add_models, plan
from tests.support.stored_games import store

SMALL = {"castaways": 5, "talks": 1, "pair_lines": 0}
ISLAND = {"game": "castaways", "models": list("abcd"), "games": 16, "settings": SMALL}
PERSON = {"origin": "web", "people": ["interrogator"]}


@pytest.fixture(autouse=True)
def content(provider, db):
    load_shipped()
    add_models(*"abcd")


def tables(file, deal=lay_out):
    design, _ = control.examine(file)
    return [deal(design, place) for place in schedule(design.plan)]


def checked(file):
    return dict(Forecast.of(control.examine(file)[0]).rows())


def report_on(file, deal):
    study = study_of(file.text)
    for place, table in zip(schedule(study.plan), tables(file, deal), strict=True):
        game = table.game.begin(table.dealt)
        while not game.over:
            game = step(castaways.KIT, game, game.seed)
        enrol(study, store([game], models=table.models, seed=table.session.seed), place.condition)
    report = build(study, "")
    (result,) = [each for each in report.parts[0].results if each.measure == "final_three"]
    return result.overall, report.methods["Independent units"]


def versions():
    return [case.version for case in Scenario.objects.public().published_in("en")]


def accuracy():
    """The public counter's interval, in points."""
    (group,) = counters.count("interrogation")
    (row,) = group["counters"][0]["rows"]
    return [float(end) for end in row["span"].rstrip("%").split("–")]


def test_sixteen_games_have_sixteen_deals_and_every_pairing_of_models():
    dealt = tables(plan(**ISLAND))

    assert len({str([*table.dealt["moods"].values()]) for table in dealt}) == 16
    assert len({tuple(table.models[s] for s in table.game.seats()[:2]) for table in dealt}) == 16
    assert checked(plan(**ISLAND))["Clusters"] == ["16 independent deals"]


def test_each_model_speaks_first_equally_often():
    dealt = tables(plan(game="pass_as_human", models=list("abcd"), games=8, settings={}))
    first = Counter(table.models[table.dealt["orders"][0][0]].name for table in dealt)
    assert first == dict.fromkeys("abcd", 2)


def test_a_short_study_of_many_models_still_gets_every_case():
    dealt = tables(plan(game="interrogation", models=list("abcd"), games=12, settings={}))
    assert [*Counter(table.session.scenario_version for table in dealt).values()] == [2] * 6


def test_conditions_that_were_dealt_alike_share_their_clusters():
    file = plan(**ISLAND | {"games": 4}, conditions={"honesty": ["free", "honest"]})
    figure, methods = report_on(file, lay_out)

    assert (figure.total, figure.clusters) == (8, 4)
    assert "8 games, from 4 independent deals" in methods


def test_the_first_releases_block_is_one_deal_and_gives_no_interval():
    figure, methods = report_on(plan(**ISLAND), as_in_0_1_0)

    assert (figure.clusters, figure.why_no_interval) == (1, "only one deal, so no interval")
    assert "games, from 1 independent deal." in methods


def test_check_counts_cases_and_sizes_the_study_by_them():
    def check(*cases):
        settings = {"scenario": [version.scenario.slug for version in cases]}
        return checked(plan(game="interrogation", games=120, settings=settings))

    one, two, six = (check(*versions()[:count]) for count in (1, 2, 6))

    assert (one["Clusters"], six["Clusters"]) == (
        ["120 independent deals"],
        ["6 independent cases"],
    )
    assert one["Detects"][0] == "a gap of 18 points between two rates"
    assert six["Detects"][0] == "a gap of 73 points between two rates"
    assert [any("very wide" in note for note in each["Note"]) for each in (two, six)] == [1, 0]


def test_every_shipped_plan_has_enough_deals_or_series_for_an_interval():
    plans = [read_plan(TextFile.read(path)) for path in shipped.plans().values()]
    assert min(each.games // each.series for each in plans) >= 3


def test_a_counter_is_no_surer_than_its_cases_agree():
    for version, caught in zip(versions(), [10, 10, 9, 9, 2, 2], strict=True):
        interrogations(caught, 10, scenario_version=version, **PERSON)
    assert accuracy()[0] < 50 < 100 * wilson(42 / 60, 60).low


def test_a_counter_of_one_case_is_about_that_case():
    interrogations(14, 20, scenario_version=versions()[0], **PERSON)
    assert accuracy() == [round(100 * end) for end in wilson(0.7, 20)]


def test_one_persons_many_games_do_not_speak_for_everyone():
    keen = interrogations(30, 30, **PERSON)
    interrogations(5, 10, **PERSON)
    assert accuracy()[0] > 50

    Seat.objects.filter(session__in=keen, holder="person").update(visitor="keen")
    assert accuracy()[0] < 50
