"""Real workers on PostgreSQL."""

import signal

from procrastinate.contrib.django.models import ProcrastinateJob

from analysis.studies import control, jobs, plan_files
from analysis.studies.models import Study
from tests.analysis.studies.helpers import assert_whole, messages, plan, rogue
from tests.analysis.studies.test_own_models import AGENT, MINE, folder_with
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually


def has_stopped():
    return Study.objects.exclude(status="running").first()


def test_of_two_workers_one_is_killed_and_the_study_still_ends_whole(endpoint, tmp_path):
    # Each worker plays two games at once, so four held calls mean that both are in mid-game.
    gates = [Gate() for _ in range(4)]
    endpoint.script("One.", "Two.", *(Answer("Held a while.", gate=gate) for gate in gates))
    worker = (tmp_path, endpoint, "worker", "--at-once", 2)

    with rogue(*worker) as doomed, rogue(*worker) as survivor:
        control.start(plan(games=8, settings={"messages": 3}), control.Venue.WORKERS)
        assert all(gate.reached.wait(120) for gate in gates)
        doomed.kill()
        eventually(lambda: sum(gate.abandoned.is_set() for gate in gates) == 2)
        for gate in gates:
            gate.release()
        study = eventually(has_stopped, 120)
        survivor.send_signal(signal.SIGTERM)
        assert survivor.wait(60) == 0

    assert_whole(study, games=8, each=3)
    assert len(endpoint.requests) == 24 + 2
    assert not ProcrastinateJob.objects.exists()


def test_a_worker_that_is_told_to_stop_keeps_its_reply_and_hands_the_game_back(endpoint, tmp_path):
    gate = Gate()
    endpoint.script(Answer("Paid for.", gate=gate))
    endpoint.respond = fill_any_form
    study = control.start(plan(games=1), control.Venue.WORKERS)

    with rogue(tmp_path, endpoint, "worker") as worker:
        assert gate.reached.wait(120) and jobs.live_workers() == 1
        worker.send_signal(signal.SIGTERM)
        eventually(lambda: "Stopping" in worker.log.read_text())
        gate.release()
        assert worker.wait(60) == 0

    assert [turn.text for turn in messages(study)] == ["Paid for."]
    assert not has_stopped()
    assert ProcrastinateJob.objects.get().status == "todo"


def test_a_study_with_python_waits_for_a_worker_that_has_its_file(endpoint, tmp_path):
    path = folder_with(tmp_path / "own", {"mine.py": AGENT}, games=1, **MINE)
    with plan_files.given(path) as file:
        control.start(file, control.Venue.WORKERS)

    with rogue(tmp_path, endpoint, "worker") as without:
        eventually(lambda: "lacks the same mine.py" in without.log.read_text("utf-8"), 120)
        assert not has_stopped() and ProcrastinateJob.objects.get().attempts == 0
        with rogue(tmp_path, endpoint, "worker", "--plan", path):
            study = eventually(has_stopped, 120)

    assert_whole(study, games=1, each=2)
