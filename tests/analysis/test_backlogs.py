import asyncio

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.branches import copying
from analysis.branches import running as branches
from analysis.playtests import running as playtests
from analysis.studies import control
from analysis.studies import run as studies
from analysis.studies.models import Study
from analysis.studies.runner import Backlog, keep_playing
from games.live import clock
from providers.selection import default_model
from tests.analysis.studies.helpers import assert_whole, plan
from tests.analysis.test_branches import AT, wolf_game
from tests.support.filling import fill_any_form
from tests.support.waiting import eventually


def test_one_loop_plays_the_sites_studies_playtests_and_branches(site, provider, lamp, monkeypatch):
    async def attend():
        clock.spawn(keep_playing(studies.BACKLOG, playtests.BACKLOG, branches.BACKLOG))

    monkeypatch.setattr(control, "has_workers", lambda: False)
    provider.respond = fill_any_form
    default_model()
    source = wolf_game(is_live=True)
    site.run(attend())
    control.start(plan(), control.Venue.SITE)
    playtest = playtests.start_playtest(lamp, 1, questions=1)
    copying.branch(source, AT, 1)
    assert_whole(eventually(lambda: Study.objects.exclude(status="running").first()), 2, each=2)
    eventually(lambda: not (playtests.under_way(lamp) or copying.waiting()))
    assert playtest.sessions.get().status == source.branches.get().status == "finished"


def test_a_backlog_that_cannot_be_read_holds_up_no_other(db, caplog):
    async def attend():
        played = asyncio.Queue()
        broken, sound = Backlog(lambda: 1 / 0, played.put), Backlog(lambda: {1: "one"}, played.put)
        looking = asyncio.create_task(keep_playing(broken, sound))
        try:
            return await asyncio.wait_for(played.get(), 5)
        finally:
            looking.cancel()

    assert asyncio.run(attend()) == "one" and "ZeroDivisionError" in caplog.text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's query plan.")
def test_looking_for_branches_does_not_read_every_stored_game(db):
    with CaptureQueriesContext(connection) as queries:
        assert not branches.BACKLOG.next_up()
    (query,) = queries
    with connection.cursor() as cursor:
        steps = cursor.execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()
    assert "SEARCH games_session" in str(steps) and "SCAN games_session" not in str(steps)
