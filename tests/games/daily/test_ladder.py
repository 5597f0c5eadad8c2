import re

import pytest
from limits import parse

from games import rate_limits
from games.daily import days
from games.models import DailyCase, Session
from games.visitors import VISITOR
from participants import erasing
from scenarios.models import Scenario
from tests.games.daily.players import Player, hear

LADDER = "/ladder/"


def progress(player):
    context = player.get(LADDER).context
    return [(rung.caught, rung.played) for rung in context["rungs"]], context["next_rung"].level


def test_a_catch_clears_a_level_for_that_player_and_every_case_is_new(ana):
    lost = ana.play(LADDER, {"level": 1}, caught=False)
    assert "Level 1 is still open" in ana.get(lost.get_absolute_url()).text
    won = ana.play(LADDER, {"level": 1})
    high = ana.play(LADDER, {"level": 4})
    ana.play("/daily/")

    assert progress(ana) == ([(1, 2), (0, 0), (0, 0), (1, 1), (0, 0)], 2)
    assert progress(Player()) == ([(0, 0)] * 5, 1)
    assert lost.scenario_version != won.scenario_version
    assert high.scenario_version.case.proof.level == 4
    reveal = ana.get(won.get_absolute_url()).text
    assert 'value="2">Play level 2' in reveal and 'value="1">Another like this' in reveal
    assert ana.get("/").context["scenarios"] == []


def test_a_case_passed_on_clears_its_level_unless_its_answer_was_seen(ana):
    lost = ana.play(LADDER, {"level": 3}, caught=False)
    link, ben = f"/cases/{lost.scenario_version.scenario.slug}/", Player()

    again, unseen = (each.get(each.play(link).get_absolute_url()).text for each in (ana, ben))

    assert "Level 3 is still open" in again and "already seen this case’s answer" in again
    assert "Level 3 is cleared" in unseen and "already seen" not in unseen


def test_no_page_reads_every_case_that_the_ladder_has_made(db):
    """By SQLite's plans, which are the same for empty tables as for full ones."""
    today = DailyCase.objects.on_show().filter(date=days.today())
    # Django calls the cases V0 or W0 in these subqueries.
    for rows in (Session.objects.of_case(1), today, Scenario.objects.public()):
        assert not re.search(r"SCAN (scenarios_\w+|[VW]\d)\b(?!.*listed_cases)", rows.explain())


def test_a_game_that_was_begun_is_offered_before_another_is_made(ana):
    hear(game := ana.start(LADDER, {"level": 2}))

    assert ana.post(LADDER, {"level": 2}).context["unfinished"] == game
    assert ana.start(LADDER, {"level": 3}) != game


@pytest.mark.parametrize("level", ["", "0", "6", "two", "²"])
def test_a_level_that_does_not_exist_is_refused(ana, level):
    response = ana.post(LADDER, {"level": level})
    assert (response.status_code, Scenario.objects.count()) == (400, 0)
    assert "Choose a level from 1 to 5" in response.text


def test_no_case_is_made_without_its_game(ana, settings, monkeypatch, set_caps):
    assert ana.get(f"{LADDER}?level=1").status_code == 200
    settings.ROGUE_RATE_LIMITS = True
    monkeypatch.setattr(rate_limits, "STARTS_PER_VISITOR", parse("1 per hour"))
    set_caps(paused=True)

    assert [ana.post(LADDER, {"level": 1}).status_code for _ in range(2)] == [409, 429]
    assert not Scenario.objects.exists()


def test_a_case_goes_with_its_last_game_but_a_days_case_stays(ana):
    ben = Player("it")
    ana.play(LADDER, {"level": 1})
    ana.play("/daily/")
    passed_on = ana.play(LADDER, {"level": 2}).scenario_version.scenario
    ben.play(f"/cases/{passed_on.slug}/")
    ben.play(LADDER, {"level": 3})

    erasing.forget(ana.browser.session[VISITOR])
    assert Scenario.objects.filter(pk=passed_on.pk).exists()
    erasing.forget(ben.browser.session[VISITOR])

    daily = {case.version.scenario for case in DailyCase.objects.all()}
    assert set(Scenario.objects.all()) == daily != set()
