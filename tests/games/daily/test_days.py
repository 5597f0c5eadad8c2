"""Which case a day has, and who may see it when."""

import pytest

from games.daily import days
from games.daily.days import seed_of
from games.live import idle_reading
from games.models import DailyCase, Session
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.models import Scenario
from tests.games.daily.players import Player


def todays(language="en"):
    return days.case_on(days.today(), language).version


def test_everyone_gets_one_case_in_their_language_and_it_hardens_through_the_week(ana, calendar):
    games = [player.start() for player in (ana, Player(), Player("it"))]

    english, same, italian = (game.scenario_version for game in games)
    assert english == same
    assert (english.case.language, italian.case.language) == ("en", "it")
    assert Session.objects.of_case(english.pk).count() == 3
    assert len({game.seed for game in games}) == 3

    levels = []
    for _ in range(8):
        levels.append(todays().case.proof.level)
        calendar.go_on(days=1)
    assert levels == [1, 2, 2, 3, 3, 4, 5, 1]


def test_the_case_comes_from_the_sites_secret_and_once_stored_outlasts_it(
    db, settings, monkeypatch
):
    monkeypatch.setattr(days, "seed_of", seed_of)
    settings.SECRET_KEY = "a secret"
    first = todays()
    settings.SECRET_KEY = "another secret"
    working_copy = first.scenario
    working_copy.title = "Edited"
    working_copy.save()
    working_copy.publish()
    assert todays() == first

    DailyCase.objects.all().delete()
    assert todays().case.situation != first.case.situation


@pytest.mark.parametrize("day", ["2026-03-03", "2026-03-01", "2026-02-30", "9999-12-31"])
def test_asking_for_another_day_makes_no_case(ana, day):
    path = f"/daily/{day}/"
    assert ana.get(path).status_code == ana.post(path).status_code == 404
    assert not Scenario.objects.exists()


def test_a_day_is_not_shown_early_when_the_clock_is_put_back(ana, calendar):
    calendar.go_on(days=1)
    todays()
    calendar.go_on(days=-1)

    assert ana.get("/daily/2026-03-03/").status_code == 404
    assert "2026-03-03" not in ana.get("/daily/").text + ana.get("/daily/archive/").text


def test_the_home_page_leads_with_todays_case_and_gives_none_of_it_away(ana):
    page = ana.get("/")
    case = todays().case

    assert page.context["daily"].case.version == todays()
    assert page.text.index("Play today’s case") < page.text.index("Open cases")
    assert "12:00:00</b>, at midnight UTC" in page.text
    assert page.context["scenarios"] == []
    for secret in (*case.clues, *(step.text for step in case.proof.steps)):
        assert secret not in page.text + ana.get("/daily/").text
    assert not Session.objects.exists()


def test_a_retired_case_leaves_its_day_empty(ana, calendar):
    todays()
    for scenario in Scenario.objects.all():
        scenario.retire()

    assert "Play today’s case" not in ana.get("/").text
    assert "There is no case today" in ana.post("/daily/").text
    calendar.go_on(days=1)
    assert ana.get("/daily/2026-03-02/").status_code == 404
    assert ana.get("/daily/archive/").context["rows"] == []


def test_the_archive_lists_each_past_day_once_in_the_visitors_language(ana, calendar):
    for _ in range(3):
        todays()
        calendar.go_on(days=1)
    calendar.go_on(days=-1)

    rows = Player("it").get("/daily/archive/").context["rows"]

    assert [(case.date.day, case.language) for case, _ in rows] == [(3, "it"), (2, "it")]


def test_the_embedded_model_reads_todays_case_first_and_never_tomorrows(ana, monkeypatch):
    monkeypatch.setattr(LanguageModel, "is_embedded", True)

    assert idle_reading._versions(default_model()) == [todays("en"), todays("it")]
    assert set(DailyCase.objects.values_list("date", flat=True)) == {days.today()}
