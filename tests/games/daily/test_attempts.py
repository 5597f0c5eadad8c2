"""The first attempt counts, and the streak follows from the stored games."""

from copy import deepcopy

import pytest

from games import record
from games.daily.attempts import Streak
from games.models import DailyCase, Session
from games.visitors import VISITOR
from providers.selection import default_model
from rogue_games.interrogation.seats import AGENTS
from tests.games.daily.players import Player, break_down, finish, hear, leave
from tests.games.test_driver import at_once

MONDAY = "/daily/2026-03-02/"
IN_ITALIAN = {"headers": {"accept-language": "it"}}


def test_a_second_tab_gets_the_same_game_by_any_way_in(ana):
    game = ana.start()

    assert ana.start() == ana.start(MONDAY) == ana.start(**IN_ITALIAN) == game
    assert ana.post(f"/cases/{game.scenario_version.scenario.slug}/").url == MONDAY
    assert Session.objects.count() == 1


def test_simultaneous_starts_are_one_attempt(transactional_db, provider):
    """They are the day's first requests too, so they also race to store its case."""
    tabs = [Player(language) for language in ("en", "it", "en", "it")]
    session = tabs[0].browser.session
    session[VISITOR] = "ana"
    session.save()
    default_model()
    for tab in tabs[1:]:
        tab.browser.cookies = deepcopy(tabs[0].browser.cookies)

    (game,) = set(at_once(len(tabs), lambda number: tabs[number].start()))

    assert (Session.objects.count(), DailyCase.objects.count()) == (1, 2)
    finish(game)
    assert [tab.streak for tab in tabs] == [1] * len(tabs)


@pytest.mark.parametrize("ending", [leave, lambda game: finish(game, caught=False)])
def test_there_is_no_second_attempt_on_the_day_and_a_later_one_changes_nothing(
    ana, calendar, ending
):
    first = ana.start()
    ending(first)

    refused = ana.post("/daily/")
    assert refused.status_code == ana.post("/daily/", **IN_ITALIAN).status_code == 409
    assert "You have had your attempt" in refused.text

    calendar.go_on(days=1)
    again = ana.play(MONDAY)
    assert ana.standing(MONDAY).attempt.session == first
    assert ana.standing().streak == Streak(0, 0)
    assert "first attempt is the one that counts" in ana.get(again.get_absolute_url()).text


def test_a_replay_of_todays_case_opens_only_after_ones_own_verdict(ana, calendar):
    replay = f"/replay/{Player().play().share_token}/"

    def is_open(player):
        return "I was there." in player.get(replay).text

    assert not is_open(ana)
    assert "No spoilers" in ana.post(replay, {"guess": "A"}).text
    game = ana.start()
    calendar.go_on(days=1)
    assert not is_open(ana)
    latecomer = Player()
    assert is_open(latecomer)

    finish(game)
    assert is_open(ana)
    assert ana.streak == 1
    latecomer.post(replay, {"guess": "A"})
    latecomer.play(MONDAY)
    assert latecomer.standing(MONDAY).attempt.result == "spoiled"


def test_a_streak_grows_by_the_day_and_ends_with_a_loss_or_a_gap(ana, calendar):
    seen = []
    for caught in (True, True, False, True, None, True):
        before = ana.streak
        if caught is not None:
            ana.play(caught=caught)
        seen.append((before, ana.streak))
        calendar.go_on(days=1)

    assert seen == [(0, 1), (1, 2), (2, 0), (0, 1), (1, 1), (0, 1)]
    ana.play("/daily/2026-03-06/")
    assert ana.standing().streak == Streak(current=1, best=2)
    assert "Played late" in ana.standing("/daily/2026-03-06/").to_share


def test_a_game_begun_before_midnight_ends_as_that_days(ana, calendar):
    ana.play()
    calendar.go_on(days=1, hours=11, minutes=59, seconds=59)
    game = ana.start()
    calendar.go_on(seconds=1)
    assert ana.streak == 1

    finish(game)

    assert (ana.streak, ana.standing().attempt) == (2, None)
    assert ana.play().scenario_version != game.scenario_version
    assert ana.streak == 3


def test_the_sites_own_failure_costs_neither_the_attempt_nor_the_streak(ana, calendar):
    ana.play()
    calendar.go_on(days=1)
    break_down(ana.start())
    assert "did not use up your attempt" in ana.get("/daily/").text
    ana.play()
    assert ana.streak == 2

    calendar.go_on(days=1)
    break_down(ana.start())
    calendar.go_on(days=1)
    hear(game := ana.start(), "B", answer=None)
    finish(game, caught=False)
    assert (ana.standing().attempt.result, ana.streak) == ("void", 2)

    calendar.go_on(days=1)
    break_down(ana.start())
    ana.play(caught=False)
    assert ana.streak == 0


@pytest.mark.parametrize("cause", ["left", "idle"])
def test_giving_up_on_agents_that_do_not_answer_is_the_sites_failure(ana, calendar, cause):
    ana.play()
    calendar.go_on(days=1)
    hear(game := ana.start(), answer=None)
    record.abandon(game.pk, cause)
    assert (ana.standing().attempt.result, ana.streak) == ("failed", 1)

    game = ana.start()
    for answer in (None, "I was there."):
        hear(game, answer=answer)
    record.abandon(game.pk, cause)
    assert (ana.standing().attempt.result, ana.streak) == ("left", 0)


def test_a_day_whose_case_was_withdrawn_breaks_no_streak(ana, calendar):
    ana.play()
    calendar.go_on(days=1)
    for case in DailyCase.objects.filter(date=ana.get("/daily/").context["daily"].day):
        case.version.scenario.retire()
    calendar.go_on(days=1)

    assert ana.streak == 1


def test_the_result_to_share_spoils_nothing(ana):
    hear(game := ana.start(), "B")
    assert ana.standing().to_share == ""
    finish(game)
    left = 2 * game.scenario_version.case.question_budget - 2

    shared = ana.standing().to_share

    assert shared.splitlines() == [
        "Rogue · 2 Mar 2026 · level 1",
        "●●" + "○" * left,
        "Caught it with 2 questions",
        "Streak: 1 day",
        f"http://testserver{MONDAY}",
    ]
    assert not any(name in shared for name in AGENTS.values())
    assert shared in ana.get(game.get_absolute_url()).text


def test_the_others_are_those_who_played_on_the_day_in_any_language(ana, calendar):
    ana.play()
    assert "no other result" in ana.get("/daily/").text
    Player().play()
    Player("it").play(caught=False)
    Player().start()
    calendar.go_on(days=1)
    Player().play(MONDAY)
    Player().play()

    assert "<b>1 of 2</b> caught the rogue" in ana.get(MONDAY).text
