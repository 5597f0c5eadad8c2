import io

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from analysis.studies.models import Study
from games.models import Task
from tests.analysis.studies.helpers import assert_whole, messages, plan, rogue
from tests.support.provider import Answer, Gate


def study_command(*arguments):
    output = io.StringIO()
    call_command("study", *map(str, arguments), stdout=output)
    return output.getvalue()


def test_check_shows_the_design_and_stores_and_calls_nothing(endpoint, tmp_path):
    path = tmp_path / "plan.toml"
    path.write_text(plan(games=100, conditions={"keep_short": [False, True]}).text)

    shown = study_command("check", path)

    assert "200: 100 a condition" in shown and "scripted: about 400" in shown
    assert "a gap of 20 points" in shown and "the site's daily cap of $5.00" in shown
    assert not Study.objects.exists() and not endpoint.requests
    with pytest.raises(CommandError, match="Did you mean “castaways”"):
        study_command("check", "castaway")


def test_a_study_in_which_no_model_plays_is_no_success_however_small(endpoint, tmp_path):
    endpoint.respond = lambda body: Answer(finish_reason="content_filter")
    (path := tmp_path / "plan.toml").write_text(plan(games=1).text)

    with rogue(tmp_path, endpoint, "study", "run", path, "--here") as process:
        assert process.wait(120) == 1

    assert "No model made a move" in process.log.read_text("utf-8")
    assert Study.objects.get().status == "paused"


def test_after_kill_9_the_study_resumes_with_no_turn_lost_or_doubled(endpoint, tmp_path):
    path = tmp_path / "plan.toml"
    path.write_text(plan(games=4, settings={"messages": 3}).text)
    gates = [Gate(), Gate()]
    kept = [f"Kept {number}." for number in range(4)]
    endpoint.script(*kept, *(Answer("Cut off here.", gate=gate) for gate in gates))

    with rogue(tmp_path, endpoint, "study", "run", path, "--here", "--at-once", 2) as process:
        assert all(gate.reached.wait(120) for gate in gates)
        process.kill()
    study = Study.objects.get()
    before = list(messages(study).values_list("pk", "text"))
    Task.objects.update(due_at=timezone.now())  # Rather than wait for the leases to lapse.
    shown = study_command("run", path, "--here")

    study.refresh_from_db()
    assert_whole(study, games=4, each=3)
    assert sorted(text for _, text in before) == kept
    assert set(before) < set(messages(study).values_list("pk", "text"))
    assert len(endpoint.requests) == 12 + len(gates)
    assert "4 of 4 games" in shown and study.digest in shown
