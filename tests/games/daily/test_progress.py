"""A streak and the ladder outlast their games, and go with their player's other data."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.daily.attempts import Streak
from games.models import Progress, Session
from games.visitors import VISITOR
from participants import erasing_again, retention, tombstones
from participants.models import Wish
from tests.games.daily.players import Player, break_down, finish
from tests.games.daily.test_ladder import LADDER, progress
from tests.participants.people import tables_holding


@pytest.fixture
def expire(monkeypatch):
    """Retention, as it is on the day when just these games have grown too old."""

    def enforce(*games):
        old = Session.objects.filter(pk__in=[game.pk for game in games])
        monkeypatch.setattr(retention, "expired", lambda policy: old.all())
        assert retention.enforce() == len(games)

    return enforce


def test_a_streak_outlasts_its_games_in_whatever_order_they_expire(ana, calendar, expire):
    games = []
    for caught in (True, True, True, False, True, None, True):
        if caught is None:
            break_down(game := ana.start())
        games.append(game if caught is None else ana.play(caught=caught))
        calendar.go_on(days=1)

    for number in (1, 0, 5, 3, 6, 2, 4):
        expire(games[number])
        assert ana.standing().streak == Streak(current=2, best=3), number
    ana.play()
    assert ana.standing().streak == Streak(current=3, best=3)
    calendar.go_on(days=2)
    assert ana.standing().streak == Streak(current=0, best=3)


def test_a_day_that_is_still_being_played_is_not_settled(ana, calendar, expire):
    ana.play()
    calendar.go_on(days=1)
    break_down(broken := ana.start())
    game = ana.start()
    calendar.go_on(days=1)

    expire(broken)
    finish(game)

    assert ana.streak == 2


def test_the_ladder_counts_each_game_once_before_and_after_it_expires(ana, expire):
    games = [ana.play(LADDER, {"level": 1}, caught=caught) for caught in (True, False)]
    games.append(ana.play(LADDER, {"level": 3}))
    ben = Player()
    expire(ben.play(LADDER, {"level": 2}), games.pop())

    for game in games:
        expire(game)
        assert progress(ana) == ([(1, 2), (0, 0), (1, 1), (0, 0), (0, 0)], 2)
    assert progress(ben) == ([(0, 0), (1, 1), (0, 0), (0, 0), (0, 0)], 1)


def test_nothing_is_kept_of_a_player_with_nothing_to_keep(ana, expire):
    expire(ana.play(caught=False))
    assert not Progress.objects.exists()


@pytest.mark.parametrize("how", ["asked", "restored"])
def test_it_is_in_the_download_and_goes_with_the_rest(ana, calendar, how):
    ana.play()
    calendar.go_on(days=1)
    retention.enforce()
    visitor = ana.browser.session[VISITOR]
    assert not Session.objects.exists()
    assert ana.get("/your-data/download/").json()["progress"][0]["streak"] == ana.streak == 1

    if how == "asked":
        ana.post("/your-data/delete/", {"sure": "on"})
    else:
        tombstones.record(Wish.ERASED, visitor, [])
        erasing_again.honour()

    assert (ana.streak, tables_holding(visitor)) == (0, set())


def test_it_lasts_while_its_player_plays_and_for_a_year_after(ana, expire):
    expire(ana.play(), Player().play(), (absent := Player()).play())
    game = ana.start(LADDER, {"level": 1})
    old = Progress.objects.filter(visitor__in=[x.browser.session[VISITOR] for x in (ana, absent)])
    old.update(updated_on=timezone.now() - timedelta(days=367))

    expire()

    assert Progress.objects.count() == 2
    assert old.get().visitor == game.seats.get(name="interrogator").visitor


def test_each_start_renews_the_cookie(ana, settings):
    ana.play()
    renewed = ana.post(LADDER, {"level": 1}).cookies[settings.SESSION_COOKIE_NAME]
    assert renewed["max-age"] == settings.SESSION_COOKIE_AGE
