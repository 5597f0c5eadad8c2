import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from rogue_site import environment
from tests.support import rogue_up

CLEAN = '# At the café\nMODEL=llama3.2:3b\nKEY="sk-a#b=c"\nFOLDER=/srv/café data\n'
VALUES = {"MODEL": "llama3.2:3b", "KEY": "sk-a#b=c", "FOLDER": "/srv/café data"}


@pytest.fixture
def read(tmp_path, monkeypatch):
    def read(content, **already_set):
        path = tmp_path / ".env"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", already_set)
            environment.read_dotenv(path)
        return already_set

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dotenv_file_reads_the_same_however_it_was_saved(read, encoding, newline):
    assert read(CLEAN.replace("\n", newline).encode(encoding)) == VALUES


def test_a_legacy_encoding_may_not_touch_a_value(read):
    assert read("# At the café\nA=b".encode("cp1252")) == {"A": "b"}
    with pytest.raises(ImproperlyConfigured, match="Save it as UTF-8"):
        read(CLEAN.encode("cp1252"))


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("  A = b  ", "b"),
        ("export A=b", "b"),
        ("A=b  # why", "b"),
        ("A= # nothing yet", ""),
        ("A='b # c'  # why", "b # c"),
        ("A=b#c", "b#c"),
        ("A=it's", "it's"),
        ("A=$HOME", "$HOME"),
        (r"A='C:\Users\new\rogue'", r"C:\Users\new\rogue"),
        (r"A=C:\Users\new\rogue", r"C:\Users\new\rogue"),
        ("A=old\nA=new", "new"),
    ],
)
def test_a_line_is_read_as_its_writer_meant(read, line, value):
    assert read(line) == {"A": value}


def test_the_environment_wins_over_the_file(read):
    assert read("A=file\nB=file", A="shell") == {"A": "shell", "B": "file"}


@pytest.mark.parametrize(
    "line",
    [
        *(
            "sk-secret",
            "KEY: sk-secret",
            'KEY="sk-secret',
            'K="sk-secret\nL=b"',
            '$env:K = "sk-secret"',
        ),
        *(
            "openai_api_key=sk-secret",
            "K=“sk-secret”",
            "K=sk-secret\u200b",
            r'K="C:\temp\sk-secret"',
            r"K='\\host\sk-secret'",
        ),
    ],
)
def test_an_unreadable_line_is_named_but_never_quoted(read, line):
    with pytest.raises(ImproperlyConfigured, match=r"Line 3 of .*\.env") as refusal:
        read(f"A=b\n\n{line}")
    assert "sk-secret" not in str(refusal.value)


@pytest.mark.parametrize("added", ["KEY=sk-secret\r\n", "KEY=sk-secrets\r\n"])
@pytest.mark.parametrize("repeats", [1, 40])
@pytest.mark.parametrize("encodings", [("utf-16", "utf-8"), ("utf-8", "utf-16-le")])
def test_a_dotenv_file_in_two_encodings_blames_no_line(read, encodings, repeats, added):
    with pytest.raises(ImproperlyConfigured, match="Save it as UTF-8") as refusal:
        read(("MODEL=llama3.2\r\n" * repeats).encode(encodings[0]) + added.encode(encodings[1]))
    assert "Line" not in str(refusal.value)


def test_a_console_without_the_letters_still_gets_the_output(tmp_path):
    shown = subprocess.run(
        [*rogue_up.ROGUE, "shell", "-v0", "-c", r"print('caf\xe9 \u5618')"],
        cwd=tmp_path,
        env=rogue_up.environment(tmp_path, PYTHONIOENCODING="cp1252"),
        capture_output=True,
        check=True,
    )
    assert shown.stdout.decode("cp1252").strip() == r"café \u5618"


def test_everyone_who_starts_at_once_gets_the_same_private_key(tmp_path):
    path = tmp_path / "secret_key"
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(environment.stored_secret_key, [path] * 32))
    assert keys == {path.read_text()}
    assert len(path.read_text()) >= 50
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_an_empty_key_file_says_what_to_do(tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(ImproperlyConfigured, match="Delete it"):
        environment.stored_secret_key(tmp_path / "secret_key")


def test_a_postgres_url_may_name_a_socket_folder(tmp_path):
    config = environment.database("postgres://ana@%2Frun%2FMy.pg/rogue", tmp_path)
    assert (config["HOST"], config["NAME"]) == ("/run/My.pg", "rogue")


def test_a_postgres_url_gives_a_pool_and_keeps_its_options(tmp_path):
    config = environment.database("postgresql://ana:p%2Fw@db:5433/rogue?sslmode=require", tmp_path)
    assert (config["PASSWORD"], config["PORT"], config["NAME"]) == ("p/w", 5433, "rogue")
    assert config["OPTIONS"]["sslmode"] == "require"
    assert config["OPTIONS"]["pool"]


@pytest.mark.parametrize(
    "url",
    ["mysql://ana:hunter2@db/x", "postgres://ana:hunter2/x@db/x", "postgres", "sqlite://"],
)
def test_a_bad_database_url_is_refused_without_its_password(tmp_path, url):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must") as refusal:
        environment.database(url, tmp_path)
    assert "hunter2" not in str(refusal.value)


def load_settings(folder, expression, **variables):
    return subprocess.run(
        [sys.executable, "-c", f"from rogue_site.settings import *; print({expression})"],
        cwd=folder,
        env=rogue_up.environment(folder, **variables),
        capture_output=True,
        text=True,
    )


def test_the_settings_read_the_dotenv_file_and_never_debug(tmp_path):
    (tmp_path / ".env").write_text("ROGUE_MODEL=tiny\nROGUE_SEAT_API=OFF\nDEBUG=true\n")
    result = load_settings(tmp_path, "ROGUE_MODEL, ROGUE_SEAT_API, DEBUG")
    assert result.stdout.split() == ["tiny", "False", "False"], result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("ROGUE_VOICE", "loud"), ("ROGUE_MODEL_THREADS", "-1"), ("ROGUE_DATA_DIR", __file__)],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    result = load_settings(tmp_path, "DEBUG", **{name: value})
    assert f"ImproperlyConfigured: {name}" in result.stderr
