import json
import logging
import sys

import pytest

from rogue_site import logs

GAME = "0b7e5c1a-9d3f-4c2b-8a6e-1f2d3c4b5a69"
TOKEN = "q3Jx-9fK_2mPzT7vLw0aBc"


def written(format, message):
    try:
        raise RuntimeError(message)
    except RuntimeError:
        record = logging.LogRecord("x", logging.ERROR, "", 0, "%s", (message,), sys.exc_info())
    record.detail = {"said": message}
    return format().format(record)


@pytest.mark.parametrize("format", [logs.Text, logs.Json])
@pytest.mark.parametrize(
    ("message", "secret"),
    [
        (f"GET /ws/games/{GAME}/seat/{TOKEN}/ failed", TOKEN),
        (f"No page at '/replay/{TOKEN}'.", TOKEN),
        ("<ASGIRequest: GET '/setup/?a=1&token=open-sesame'>", "open-sesame"),
        ("cannot reach redis://:hunter2@cache:6379/0", "hunter2"),
        ("the password p@ss/word was refused", "p@ss/word"),
        ("Incorrect key: or-v1-abcdef", "or-v1-abcdef"),
        ("{'Authorization': 'Bearer unheard-of'}", "unheard-of"),
        (f"duplicate key\nDETAIL:  Key (share_token)=({TOKEN}) already exists.", TOKEN),
    ],
)
def test_a_secret_is_in_neither_message_nor_traceback(monkeypatch, format, message, secret):
    monkeypatch.setenv("DATABASE_URL", "postgres://ana:p%40ss%2Fword@db/rogue")
    monkeypatch.setenv("OPENROUTER_API_KEY", "or-v1-abcdef")
    line = written(format, message)
    assert secret not in line
    assert logs.HIDDEN in line


def test_what_helps_to_find_a_fault_stays():
    message = f"/games/{GAME}/ in /opt/lib/python3.11/migrations/0002_remove_content_type_name.py"
    assert logs.scrubbed(message) == message


def test_a_json_record_is_one_line_whatever_a_player_typed():
    message = 'Why?\n{"level": "FAKE"} \ud83d'
    [line] = written(logs.Json, message).splitlines()
    record = json.loads(line)
    assert (record["level"], record["logger"], record["message"]) == ("ERROR", "x", message)
    assert record["time"].endswith("+00:00")
