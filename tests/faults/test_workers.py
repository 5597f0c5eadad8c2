"""A study on a PostgreSQL of its own finishes whole, whatever befalls a worker or the database."""

import contextlib
import sys
import time

import psycopg
import pytest

from tests.support.provider import Answer, Gate, ScriptedProvider
from tests.support.rogue_up import ROGUE, environment
from tests.support.services import Postgres, Service, free_ports, shared_folder
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

GAMES, MESSAGES = 8, 3
PLAN = f'game = "free_chat"\nsettings = {{ messages = {MESSAGES} }}\n'
# `rogue`, on a machine whose clock is further ahead than a lease is long.
AHEAD = """
import datetime, sys, time
from django.utils import timezone
now, seconds = timezone.now, time.time
timezone.now = lambda: now() + datetime.timedelta(seconds=20)
time.time = lambda: seconds() + 20
from rogue_site.cli import main
main()
"""


class Lab(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        self.folder = self.enter_context(shared_folder())
        self.provider = self.enter_context(ScriptedProvider())
        self.postgres = Postgres(self.folder, *free_ports(1))
        self.callback(self.postgres.close)
        self.query = self.postgres.query

    def rogue(self, name, *arguments, command=ROGUE):
        variables = {"DATABASE_URL": self.postgres.url, **self.provider.environment}
        service = Service(
            name,
            self.folder,
            [*command, *arguments],
            lambda: "Ready to play" in service.output,
            env=environment(self.folder, **variables),
        )
        service.start(wait=False)
        self.callback(service.kill)
        return service

    def begin(self, name, games=GAMES):
        """Start a study, and hold a reply in each of the two games that each worker plays."""
        self.provider.requests.clear()
        gates = [Gate() for _ in range(min(games, 4))]
        self.provider.script(*(Answer("Held a while.", gate=gate) for gate in gates))
        (self.folder / "plan.toml").write_text(f'name = "{name}"\ngames = {games}\n{PLAN}')
        watcher = self.rogue(name, "study", "run", "plan.toml")
        assert all(gate.reached.wait(120) for gate in gates), watcher.output
        return watcher, gates

    def assert_whole(self, watcher, games=GAMES):
        assert watcher.process.wait(120) == 0, watcher.output
        assert "Traceback" not in watcher.output
        turns = self.query(
            """SELECT status, count(*), count(DISTINCT (session_id, key)) FROM analysis_study study
               JOIN analysis_studygame ON study_id = study.id JOIN games_turn USING (session_id)
               WHERE name = %s AND kind = 'message' AND fallback = '' GROUP BY status""",
            watcher.name,
        )
        assert turns == [("finished", games * MESSAGES, games * MESSAGES)]
        assert not self.query("SELECT 1 FROM analysis_amendment")

    def wait_for_both_workers(self):
        beating = "SELECT 1 FROM procrastinate_workers WHERE now() - last_heartbeat < '3 s'"
        eventually(lambda: len(self.query(beating)) == 2)
        assert all(worker.running for worker in self.workers)


@pytest.fixture(scope="module")
def _lab():
    with Lab() as lab:
        lab.postgres.start()
        worker = ["worker", "--at-once", 2]
        # Both migrate the empty database at once.
        lab.workers = [
            lab.rogue("punctual", *worker),
            lab.rogue("ahead", *worker, command=[sys.executable, "-c", AHEAD]),
        ]
        for each in lab.workers:
            each.start()
        lab.wait_for_both_workers()
        yield lab


@pytest.fixture
def lab(_lab):
    yield _lab
    for worker in _lab.workers:
        print(worker.output)


def test_a_job_that_comes_again_is_harmless_even_where_the_clock_is_ahead(lab):
    ahead = lab.workers[1].process
    ahead.suspend()
    watcher, [gate] = lab.begin("repeated", games=1)
    ahead.resume()
    lab.wait_for_both_workers()

    # Each worker has room for two jobs, so each comes to hold this one twice.
    for _ in range(3):
        lab.query("UPDATE procrastinate_jobs SET status = 'todo'")
        eventually(lambda: lab.query("SELECT 1 FROM procrastinate_jobs WHERE status = 'doing'"))
    time.sleep(1)  # For the other worker to look whether the lease has run out.
    gate.release()

    lab.assert_whole(watcher, games=1)
    assert len(lab.provider.requests) == MESSAGES
    assert not any("Traceback" in worker.output for worker in lab.workers)


def test_a_study_outlasts_a_restart_of_the_database_and_pays_for_no_reply_twice(lab):
    watcher, gates = lab.begin("restart")

    lab.postgres.kill()

    for gate in gates[:2]:
        gate.release()
    time.sleep(12)  # Longer than a query waits for a connection.
    eventually(lambda: "does not answer" in watcher.output)
    lab.postgres.start()
    eventually(lambda: len(lab.provider.requests) > 4)
    for gate in gates:
        gate.release()

    lab.assert_whole(watcher)
    assert len(lab.provider.requests) == GAMES * MESSAGES
    assert watcher.output.count("does not answer") == 1
    lab.wait_for_both_workers()


def test_a_malformed_job_is_logged_and_given_up_and_pauses_its_study(lab):
    watcher, [gate] = lab.begin("malformed", games=1)
    lab.query(
        """INSERT INTO procrastinate_jobs (queue_name, task_name, args, attempts)
           SELECT 'studies', 'study.play', jsonb_build_object('runner', runner, 'place', 7), 4
           FROM analysis_study WHERE name = 'malformed'"""
    )
    failed = "SELECT 1 FROM procrastinate_jobs WHERE status = 'failed' AND args->>'place' = '7'"
    eventually(lambda: lab.query(failed))

    eventually(lambda: "A job keeps failing" in watcher.output)
    gate.release()
    watcher.process.wait(120)
    assert any("will be tried again: TypeError" in worker.output for worker in lab.workers)
    eventually(lambda: not lab.query("SELECT 1 FROM procrastinate_jobs WHERE status <> 'failed'"))
    lab.query("DELETE FROM procrastinate_jobs")


def test_a_worker_that_freezes_with_a_lock_stops_nobody_and_registers_again(lab):
    watcher, gates = lab.begin("freeze")
    frozen = lab.workers[0]

    with psycopg.connect(lab.postgres.url) as holder:
        holder.execute("SELECT 1 FROM providers_tally FOR UPDATE")
        for gate in gates:
            gate.release()
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
        eventually(lambda: len(lab.query(waiting)) == 2)
        frozen.process.suspend()
    # It is given the lock that every call needs, in a transaction that it cannot end.
    idle = "SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND query ~ 'tally'"
    eventually(lambda: lab.query(f"{idle} AND now() - state_change > '1 s'"))

    lab.assert_whole(watcher)
    assert len(lab.provider.requests) <= GAMES * MESSAGES + 2

    # As any worker does when it starts.
    lab.query("SELECT procrastinate_prune_stalled_workers_v1(10)")
    assert len(lab.query("SELECT 1 FROM procrastinate_workers")) == 1
    frozen.process.resume()
    lab.wait_for_both_workers()
    lab.assert_whole(watcher)
    assert [worker.stop() for worker in lab.workers] == [0, 0]
