"""`rogue up` on SQLite runs out of room: under a limit on file size, its writes really fail."""

import contextlib
import sqlite3
from functools import partial

import httpx2
import psutil
import pytest
from websockets.sync.client import connect

from tests.faults.player import USUAL, VERDICT, Player, as_usual, question
from tests.support.needs import missing
from tests.support.provider import Answer, Gate, ScriptedProvider
from tests.support.rogue_up import Seat, rogue_up
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

WHERE, LONG = "Where were you?", "Out in the garden, alone."
PAGE = 4096


class Laptop:
    def __init__(self, server, provider):
        self.server, self.provider = server, provider

    def leave_room(self, size):
        """SQLite appends each change to its log. Emptied, that can now grow to `size` bytes."""
        self._limit(0)
        eventually(lambda: self.query("PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)])
        self._limit(size)

    def make_room(self):
        self._limit(psutil.RLIM_INFINITY)

    def query(self, sql):
        file = self.server.data_dir / "rogue.sqlite3"
        with contextlib.closing(sqlite3.connect(file, timeout=30)) as database:
            return database.execute(sql).fetchall()

    def games(self):
        tables = ("session", "seat", "turn", "task", "verdict")
        return {table: self.query(f"SELECT * FROM games_{table}") for table in tables}

    def start_game(self):
        url, body = f"{self.server.url}/api/sessions", {"game": "interrogation"}
        return httpx2.post(url, json=body, trust_env=False, timeout=60)

    def player(self, started):
        return Player(partial(self._seat, started.json()["socket"]))

    def service(self, started):
        return self.server.get(f"/games/{started.json()['id']}/service/").json()

    def with_a_page_more_each_time(self, attempt):
        """So the disk fills at every point of the write. Returns how often it failed."""
        before = self.games()
        for pages in range(200):
            self.leave_room(pages * PAGE)
            if attempt():
                self.make_room()
                return pages
            assert self.games() == before
        pytest.fail("It never found room.")

    def _limit(self, size):
        self.server.process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    @contextlib.contextmanager
    def _seat(self, path):
        with connect(self.server.ws_url + path, proxy=None, max_queue=None) as socket:
            yield Seat(socket)


@pytest.fixture(scope="module")
def _laptop():
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        missing("A limit on another process's files")
    with ScriptedProvider() as provider, rogue_up(timeout=240, **provider.environment) as server:
        provider.respond = as_usual
        yield Laptop(server, provider)


@pytest.fixture
def laptop(_laptop):
    _laptop.provider.requests.clear()
    yield _laptop
    _laptop.make_room()
    assert _laptop.query("PRAGMA integrity_check") == [("ok",)]


def test_a_start_a_question_and_a_verdict_are_each_stored_whole_or_refused_in_words(laptop):
    started = laptop.start_game()

    def starts():
        nonlocal started
        if (started := laptop.start_game()).status_code != 201:
            assert (started.status_code, started.json()["code"]) == (503, "unavailable")
        return started.is_success

    def is_stored(action):
        id = player.send(action)
        answer = player.until(id=id)
        assert answer["type"] == "ack" or answer["message"] == "That was not saved. Try again."
        return answer["type"] == "ack"

    assert laptop.with_a_page_more_each_time(starts) > 2
    with laptop.player(started) as player:
        player.connect()
        assert laptop.with_a_page_more_each_time(partial(is_stored, question(WHERE))) > 2
        player.hears(USUAL)
        assert laptop.with_a_page_more_each_time(partial(is_stored, VERDICT)) > 2
        player.has_ended_with(WHERE, USUAL)


def test_a_reply_waits_for_room_and_its_player_is_told_why(laptop):
    # With its thoughts marked, even a model's first reply is streamed.
    laptop.provider.script(Answer(LONG, reasoning="Hm.", gate=(gate := Gate(after=2))))
    started = laptop.start_game()
    with laptop.player(started) as player:
        player.connect().ask(WHERE)
        player.until(type="delta")
        assert not laptop.service(started)["held"]

        laptop.leave_room(0)
        gate.release()

        eventually(lambda: "cannot save" in laptop.service(started)["message"])
        assert player.connect().until(kind="question")["text"] == WHERE
        assert laptop.server.get("/").status_code == 200
        laptop.make_room()
        player.hears(LONG)
        assert len(laptop.provider.requests) == 1
        eventually(lambda: not laptop.service(started)["held"])
        player.ends_with(WHERE, LONG)
