"""`rogue up` as an operator runs it: a process of its own, on a new data directory."""

import contextlib
import re
import signal
import socket
import sqlite3
import subprocess

import psutil
import pytest

from tests.support.embedded import TINY_MODEL
from tests.support.rogue_up import ROGUE, RogueUp, environment, rogue_up
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def endpoint(closed_port):
    """Settings that spare a test the embedded model."""
    return {"OPENAI_BASE_URL": f"http://127.0.0.1:{closed_port}/v1", "ROGUE_MODEL": "elsewhere"}


def refusal(folder, *options, **variables):
    # Were the model reached, this name would fail with another message, and download nothing.
    variables.setdefault("ROGUE_MODEL", folder / "absent.gguf")
    result = subprocess.run(
        [*ROGUE, "up", "--no-browser", "--port", "0", *options],
        cwd=folder,
        env=environment(folder, **variables),
        capture_output=True,
        text=True,
        timeout=90,
    )
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_whole_game_on_the_real_model_then_a_clean_stop(tiny_model_file):
    with rogue_up(ROGUE_MODEL=TINY_MODEL, ROGUE_MODEL_THREADS=1) as server:
        assert TINY_MODEL in server.output
        assert server.get("/healthz").status_code == 200
        with server.seat(voice=False) as seat:
            for agent in "AB":
                seat.act(kind="ask", to=agent, text="What happened?")
                *earlier, answer = seat.until(type="turn", kind="answer", seat=agent)
                assert answer["text"].strip()
                assert any(frame["type"] == "delta" and frame["seat"] == agent for frame in earlier)
            seat.act(kind="verdict", accused="B", confidence=70)
            assert seat.until(type="reveal")[-1]["rogue"] in {"A", "B"}

            family = server.family()
            assert len(family) > 1
            assert server.stop(signal.SIGTERM) == 0
        assert not [process for process in family if process.is_running()]
        assert server.output.endswith("Ctrl-C stops it.\nRogue has stopped.\n")


def test_the_first_start_opens_a_browser_and_offers_an_admin_link(tmp_path, endpoint):
    visited = tmp_path / "visited"
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{visited}.new" && mv "{visited}.new" "{visited}"')
    browser.chmod(0o755)
    with rogue_up(tmp_path, options=["--port", "0"], BROWSER=browser, **endpoint) as server:
        for path in ["/", "/healthz", "/static/css/base.css", admin_link(server)]:
            assert server.get(path).status_code == 200, path
        eventually(visited.exists)
        assert visited.read_text().strip() == server.url
        assert re.search("Model .*elsewhere", server.output)
        assert server.stop(signal.SIGINT) == 0
        assert server.output.endswith("Ctrl-C stops it.\nRogue has stopped.\n")


def admin_link(server):
    return re.search(r"Admin +http://[^/]+(\S+)", server.output)[1]


def test_a_second_site_is_refused_and_a_restart_keeps_all_but_expired_sessions(tmp_path, endpoint):
    def query(sql):
        with contextlib.closing(sqlite3.connect(tmp_path / "data/rogue.sqlite3")) as db, db:
            return db.execute(sql).fetchall()

    with rogue_up(tmp_path, **endpoint) as server:
        port = server.url.rpartition(":")[2]
        server.get("/")
        assert "Rogue is already running on" in refusal(tmp_path, "--port", "0")
    query("INSERT INTO django_session VALUES ('old', '', '2001-01-01'), ('new', '', '2999-01-01')")
    subprocess.run(
        [*ROGUE, "createsuperuser", "--no-input", "--username", "ana", "--email", "a@example.org"],
        cwd=tmp_path,
        env=environment(tmp_path),
        check=True,
    )
    with rogue_up(tmp_path, options=["--port", port, "--no-browser"], **endpoint) as server:
        assert admin_link(server) == "/admin/"
    kept = query("SELECT session_key FROM django_session WHERE session_key IN ('old', 'new')")
    assert kept == [("new",)]


def test_a_stop_while_the_model_loads_leaves_no_child(tmp_path, tiny_model_file):
    server = RogueUp(tmp_path, ["--port", "0", "--no-browser"], {"ROGUE_MODEL": TINY_MODEL})
    with contextlib.closing(server):
        server.wait_for("Starting", timeout=90)
        eventually(lambda: len(server.family()) > 1)
        family = server.family()
        assert server.stop() == 0
        assert not psutil.wait_procs(family[1:], timeout=5)[1]
    assert "Traceback" not in server.output


def test_a_taken_port_is_named_before_the_model_starts(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is taken" in refusal(tmp_path, "--port", str(port))


def test_an_unreachable_database_is_named_without_its_password(tmp_path, closed_port):
    said = refusal(tmp_path, DATABASE_URL=f"postgres://ana:hunter2@127.0.0.1:{closed_port}/rogue")
    assert "DATABASE_URL cannot be reached" in said
    assert "hunter2" not in said


def test_unreachable_redis_is_named(tmp_path, closed_port):
    said = refusal(tmp_path, REDIS_URL=f"redis://127.0.0.1:{closed_port}")
    assert "REDIS_URL cannot be reached" in said


def test_a_damaged_database_is_named_and_left_as_it_is(tmp_path):
    damaged = tmp_path / "data/rogue.sqlite3"
    damaged.parent.mkdir()
    damaged.write_text("not a database " * 100)
    assert f"{damaged} cannot be used" in refusal(tmp_path)
    assert damaged.read_text() == "not a database " * 100


def test_a_missing_model_is_named(tmp_path):
    assert "absent.gguf" in refusal(tmp_path)


def test_a_bad_setting_or_option_is_named(tmp_path):
    assert "ROGUE_VOICE is 'loud'" in refusal(tmp_path, ROGUE_VOICE="loud")
    assert "from 0 to 65535" in refusal(tmp_path, "--port", "70000")
