"""Parts of a public site fail under a player. Nothing acknowledged is lost or doubled."""

import contextlib
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

import psycopg
import pytest
import redis
from websockets.exceptions import ConnectionClosed

from games.rate_limits import STARTS_PER_VISITOR
from games.record import LEASE
from tests.faults.player import PATIENCE, USUAL, VERDICT, Player, as_usual, question
from tests.support.production import running_production
from tests.support.provider import Answer, Fault, Gate
from tests.support.waiting import eventually

WHERE, WHO = "Where were you?", "Who saw you?"
LONG = "Out in the garden, alone."


@pytest.fixture(scope="module")
def _production():
    with running_production(ROGUE_RATE_LIMITS="on") as site:
        site.provider.respond = as_usual
        yield site


class Game(contextlib.ExitStack):
    def __init__(self, site):
        super().__init__()
        self.site, self.path = site, site.new_game()
        self.id = self.path.split("/")[3]
        # A model's first reply would not be streamed.
        site.query("UPDATE providers_languagemodel SET omits_think_tag = false")

    def player(self, **where):
        return self.enter_context(Player(partial(self.site.seat, self.path))).connect(**where)

    def tabs(self):
        """The seat, open once in each process."""
        return [self.player(on=web) for web in self.site.webs]

    def rows(self, columns, table):
        return self.site.query(f"SELECT {columns} FROM {table} WHERE session_id = %s", self.id)

    @property
    def calls(self):
        """How each of the agents' calls ended, by the ledger."""
        sql = """SELECT outcome FROM providers_modelcall
                 WHERE owner = %s AND purpose = 'interrogation.agent' ORDER BY id"""
        return [outcome for (outcome,) in self.site.query(sql, f"session:{self.id}")]


@pytest.fixture
def game(production):
    with Game(production) as game:
        yield game
    assert game.rows("count(*)", "games_verdict") == [(1,)]


@pytest.fixture
def held(production):
    """Holds the next reply after its first word."""
    production.provider.script(Answer(LONG, gate=(gate := Gate())))
    yield gate
    gate.release()


def test_a_reply_whose_process_is_killed_is_made_by_the_other(production, game, held):
    player, second_tab = game.tabs()
    asked = player.send(question(WHERE))
    assert player.outcome(asked) == "ack"
    second_tab.until(type="delta", text="Out")

    production.webs[0].kill()

    with pytest.raises(ConnectionClosed):
        player.hears(USUAL)
    player.reconnect()
    assert player.act(question(WHERE), asked) == "ack"
    second_tab.hears(USUAL)
    second_tab.until(type="discard")
    player.ends_with(WHERE, USUAL)
    second_tab.has_ended_with(WHERE, USUAL)


def test_a_game_goes_on_without_redis_and_streams_again_once_it_is_back(production, game):
    player, second_tab = game.tabs()

    production.redis.kill()

    player.ask(WHERE)
    player.hears(USUAL)
    second_tab.hears(USUAL)
    latecomer = game.player(on=production.webs[1])
    latecomer.hears(USUAL)

    production.redis.start()
    with redis.from_url(production.redis.url) as server:
        group = f"*{game.id.replace('-', '')}"
        (channel,) = eventually(lambda: server.pubsub_channels(group))
        eventually(lambda: server.pubsub_numsub(channel) == [(channel, 2)])
    production.provider.script(Answer(LONG, gate=(gate := Gate())))
    player.ask(WHO)
    # Only Redis carries words that are not yet stored.
    for tab in (second_tab, latecomer):
        tab.until(type="delta", text="Out")
    gate.release()
    player.hears(LONG)
    player.ends_with(WHERE, USUAL, WHO, LONG)
    second_tab.has_ended_with(WHERE, USUAL, WHO, LONG)


def test_games_start_without_redis_and_their_rate_is_still_limited(production):
    [(slug,)] = production.query("SELECT slug FROM scenarios_scenario ORDER BY id LIMIT 1")
    with production.browser() as browser:
        play = partial(production.submit, browser, f"/cases/{slug}/")
        assert play().status_code == 302

        production.redis.kill()

        statuses = []
        while 429 not in statuses:
            statuses.append(play().status_code)
            assert len(statuses) <= len(production.webs) * STARTS_PER_VISITOR.amount + 1
    assert set(statuses) == {302, 429}


def test_a_reply_that_ends_while_postgresql_is_down_is_kept_and_paid_for_once(
    production, game, held
):
    player, second_tab = game.tabs()
    player.ask(WHERE)
    player.until(type="delta")

    production.postgres.kill()

    killed, web = datetime.now(UTC), production.webs[0]
    logged = len(web.output)
    held.release()
    unheard = second_tab.send(question(WHO, to="B"))
    # For so long that a write has failed, and that the reply's lease has run out.
    eventually(lambda: "is waiting for the database" in web.output[logged:], PATIENCE)
    eventually(lambda: datetime.now(UTC) > killed + LEASE)
    assert second_tab.outcome(unheard) == "unavailable"
    production.postgres.start()

    player.reconnect()
    player.hears(LONG)
    assert player.act(question(WHO, to="B"), unheard) == "ack"
    player.hears(USUAL)
    assert (len(production.provider.requests), game.calls) == (2, ["ok", "ok"])
    player.ends_with(WHERE, LONG, WHO, USUAL)


def test_what_was_acknowledged_outlives_postgresql_and_all_the_pools_connections(production, game):
    player = game.player()
    player.ask(WHERE)
    player.hears(USUAL)
    verdict = player.send(VERDICT)
    assert player.outcome(verdict) == "ack"
    fill_the_pools(production)

    logged = {web: len(web.output) for web in production.webs}
    production.postgres.kill()
    eventually(
        lambda: all(web.output[at:].count("error connecting") > 1 for web, at in logged.items())
    )
    production.postgres.start()

    with production.browser() as browser:
        assert [browser.get("/").status_code for _ in production.webs] == [200, 200]
    player.reconnect()
    assert player.act(VERDICT, verdict) == "ack"
    player.has_ended_with(WHERE, USUAL)


def fill_the_pools(site, pages=40):
    """Pages that wait for a lock take a connection each, as they would in a crowd."""
    with (
        site.browser() as browser,
        ThreadPoolExecutor(pages) as visitors,
        psycopg.connect(site.postgres.url) as holder,
    ):
        holder.execute("LOCK scenarios_scenario")
        visitors.map(browser.get, ["/healthz"] * pages)
        eventually(lambda: waiting_for_locks(site) >= pages - 4)


def waiting_for_locks(site):
    return len(site.query("SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"))


def hang(after):
    return Answer(LONG, gate=Gate(after))


PROVIDER_FAULTS = {
    "429": (Fault(429, headers={"retry-after": "0.1"}), "rate_limit"),
    "500": (Fault(500), "server"),
    "hangs at once": (hang(after=0), "timeout"),
    "hangs in mid-reply": (hang(after=2), "timeout"),
    "cuts off": (Answer(LONG, cut_after=3, token_delay=0.1), "cut"),
}


@pytest.fixture
def impatient(production, game):
    """Two tries a reply, and a short wait for a silent provider."""
    change = "UPDATE providers_endpoint SET max_attempts = %s, silence_seconds = %s"
    [usual] = production.query("SELECT max_attempts, silence_seconds FROM providers_endpoint")
    production.query(change, 2, 2)
    yield
    production.query(change, *usual)


@pytest.mark.parametrize(("fault", "kind"), PROVIDER_FAULTS.values(), ids=PROVIDER_FAULTS)
def test_a_providers_fault_is_never_an_answer_and_costs_no_question(
    production, game, impatient, fault, kind
):
    production.provider.script(fault, fault, fault)
    player = game.player()
    budget = player.until(kind="briefing")["data"]["budget"]

    player.ask(WHERE)

    player.until(stalled=True)
    assert player.half_written == ""
    # The turn stays open, and the player need do nothing.
    player.hears(USUAL)
    assert player.next()["requests"][0]["info"]["left"] == {"A": budget - 1, "B": budget}
    assert game.calls == [kind, kind, kind, "ok"]
    assert "Scripted fault" not in str(player.frames)
    player.ends_with(WHERE, USUAL)


@pytest.mark.parametrize("tabs", ["one socket", "two processes"])
@pytest.mark.parametrize("ids", ["one id", "two ids"])
def test_a_double_click_asks_once_and_gives_one_verdict(production, game, held, tabs, ids):
    one, other = game.tabs() if tabs == "two processes" else [game.player()] * 2

    def twice(first, second):
        # Both clicks are at the game's lock before either may pass.
        with psycopg.connect(production.postgres.url) as holder:
            holder.execute("SELECT 1 FROM games_session WHERE id = %s FOR UPDATE", [game.id])
            id = one.send(first)
            other_id = other.send(second, id if ids == "one id" else None)
            eventually(lambda: waiting_for_locks(production) >= len({one, other}))
        return sorted([one.outcome(id), other.outcome(other_id)])

    again = "ack" if ids == "one id" else None
    assert twice(question(WHERE), question(WHERE)) == ["ack", again or "out_of_turn"]
    held.release()
    one.hears(LONG)
    assert twice(VERDICT, VERDICT | {"accused": "B"}) == ["ack", again or "game_over"]
    assert game.calls == ["ok"]
    other.has_ended_with(WHERE, LONG)
