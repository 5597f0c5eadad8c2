import contextlib
import json
import os
import subprocess
import sys
from dataclasses import asdict

import httpx2
import openai
import psutil
import pytest

from providers.embedded.cores import usable_cores
from providers.embedded.server import Address, EmbeddedUnavailable, address, running
from tests.support.embedded import TINY_MODEL, workers
from tests.support.rogue_up import environment
from tests.support.waiting import eventually

FRANCE = "What is the capital of France?"


def ask(found, question=FRANCE, system="Be brief.", key=None):
    with openai.OpenAI(base_url=found.base_url, api_key=key or found.key, max_retries=0) as client:
        return client.chat.completions.create(
            model="",
            messages=[{"role": "system", "content": system}, {"role": "user", "content": question}],
            max_tokens=10,
            temperature=0,
        )


def answers(found):
    with contextlib.suppress(openai.APIError):
        return "Paris" in ask(found).choices[0].message.content


@pytest.fixture
def fresh(tiny_model_file, settings, tmp_path):
    settings.ROGUE_DATA_DIR = tmp_path / "data"
    settings.ROGUE_DATA_DIR.mkdir()
    settings.ROGUE_MODEL = TINY_MODEL
    settings.ROGUE_MODEL_THREADS = 1
    return settings.ROGUE_DATA_DIR


def test_the_converted_model_knows_the_capital_of_france(embedded):
    assert answers(address())


def test_the_server_answers_only_those_who_can_read_its_key(embedded):
    with pytest.raises(openai.AuthenticationError):
        ask(embedded, key="guess")
    assert embedded.base_url.startswith("http://127.0.0.1:")
    assert httpx2.get(embedded.base_url.removesuffix("v1")).status_code != 200
    assert embedded.key not in repr(address())
    assert embedded.key not in str([worker.cmdline() for worker in workers("worker.py")])
    if os.name == "posix":
        assert (embedded.data_dir / "embedded.json").stat().st_mode & 0o777 == 0o600


def test_more_conversations_than_slots_stay_cached(embedded):
    briefs = [f"{name} speaking. " + f"{name} guards the door. " * 15 for name in "ABCDEF"]
    for brief in briefs:
        ask(embedded, "Ready?", brief)
    for brief in briefs:
        usage = ask(embedded, "Who guards it?", brief).usage
        assert usage.prompt_tokens - usage.prompt_tokens_details.cached_tokens < 15


def test_a_prompt_beyond_the_context_is_refused_and_harms_nothing(embedded):
    with pytest.raises(openai.BadRequestError, match=str(embedded.context_tokens)):
        ask(embedded, "door " * embedded.context_tokens)
    assert answers(embedded)


def test_a_running_server_is_shared_and_outlives_its_guest(embedded):
    before = workers("worker.py")
    with running() as found:
        assert (found.base_url, workers("worker.py")) == (embedded.base_url, before)
    assert answers(address())


def test_one_model_is_never_passed_off_as_another(embedded, tiny_model_file):
    with pytest.raises(EmbeddedUnavailable, match="already running"), running(str(tiny_model_file)):
        pass


def test_a_crashed_server_comes_back_at_the_same_address_and_ends_with_the_block(fresh):
    others = workers("worker.py")
    with running() as found:
        (worker,) = workers("worker.py") - others
        worker.kill()
        eventually(lambda: workers("worker.py") - others - {worker})
        eventually(lambda: answers(found))
    assert (address(), workers("worker.py")) == (None, others)


def test_a_crashed_server_comes_back_though_its_log_was_deleted(settings, tmp_path, monkeypatch):
    settings.ROGUE_DATA_DIR = tmp_path
    (model := tmp_path / "model.gguf").write_bytes(b"GGUF")
    (script := tmp_path / "idle.py").write_text(
        "input(); print('ready http://127.0.0.1:1', flush=True); input()"
    )
    monkeypatch.setattr("providers.embedded.process.WORKER", script)
    with running(str(model)):
        (worker,) = workers(script.name)
        (tmp_path / "embedded.log").unlink()
        worker.kill()
        eventually(lambda: workers(script.name) - {worker})


def test_the_server_dies_with_a_killed_owner_and_a_guest_takes_over(fresh, tiny_model_file):
    script = "from providers.embedded.server import running\nwith running(): input()"
    variables = environment(
        fresh.parent,
        DJANGO_SETTINGS_MODULE="rogue_site.settings",
        ROGUE_MODEL=TINY_MODEL,
        ROGUE_MODEL_THREADS=1,
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, env=variables, cwd=fresh
    ) as owner:
        eventually(address)
        (worker,) = workers("worker.py", owner.pid)
        with running() as found:
            owner.kill()
            eventually(lambda: has_ended(worker))
            eventually(lambda: answers(found))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_address_that_nobody_owns_is_not_given_out(fresh):
    stale = Address("http://127.0.0.1:1/v1", "key", 4096, TINY_MODEL)
    (fresh / "embedded.json").write_text(json.dumps(asdict(stale)))
    assert address() is None


def test_a_truncated_model_is_named_in_the_error(fresh, tiny_model_file):
    broken = fresh / "half.gguf"
    broken.write_bytes(tiny_model_file.read_bytes()[:5_000_000])
    with (
        pytest.raises(EmbeddedUnavailable, match=r"half\.gguf did not load"),
        running(str(broken)),
    ):
        pass
    assert address() is None


def test_a_container_gets_no_more_threads_than_its_quota(tmp_path):
    quota = tmp_path / "cpu.max"
    quota.write_text("50000 100000\n")
    assert usable_cores(quota) == 1
    quota.write_text("max 100000\n")
    assert usable_cores(quota) == usable_cores(tmp_path / "absent")
