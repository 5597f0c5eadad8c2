"""`rogue backup` and `rogue restore`, as an operator runs them, between both kinds of database."""

import contextlib
import json
import shutil
import sqlite3
import subprocess
import uuid
from zipfile import ZipFile

import pytest

from rogue_site.backups.restoring import examine
from rogue_site.backups.tables import BackupError
from tests.support.provider import ScriptedProvider
from tests.support.rogue_up import ROGUE, environment, rogue_up

pytestmark = pytest.mark.slow

ODD_TEXT = 'Perché? 日本語 😀 "=1+1"\r\n\\N \u2028 %s'
SEARCH_INDEX = "games_turn_words"
FILL = f"""
from django.contrib.auth.models import Group, User
from games.models import Turn
from providers.models import ModelCall
from tests.support.stored_games import store_games
for game in ("interrogation", "word_wolf", "pass_as_human", "castaways"):
    store_games(game, 8, distinct=1)
Turn.objects.filter(position=1).update(text={ODD_TEXT!a}, data={{"b": [1.5, None], "a": 2**60}})
ModelCall.objects.update(cost="0.0000000001")
User.objects.create(pk=700, username="ana").groups.add(Group.objects.create(name="Guests"))
"""


class Site:
    def __init__(self, folder, **variables):
        self.folder, self.variables = folder, variables
        self.sqlite, self.key = folder / "data/rogue.sqlite3", folder / "data/secret_key"
        folder.mkdir(exist_ok=True)

    def run(self, *arguments, status=0, **variables):
        done = subprocess.run(
            [*ROGUE, *map(str, arguments)],
            cwd=self.folder,
            env=environment(self.folder, **self.variables, **variables),
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr if status else done.stdout

    def refusal(self, *arguments, **variables):
        return self.run(*arguments, status=1, **variables)

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.sqlite)) as database, database:
            return database.execute(sql).fetchall()

    def rows(self):
        """Read past the code under test. PostgreSQL orders a JSON object's keys in its own way."""
        tables = self.query("SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: sorted(repr([*map(_plain, row)]) for row in self.query(f"SELECT * FROM {name}"))
            for (name,) in tables
            if name not in {"django_migrations", "sqlite_sequence"}
            and not name.startswith(SEARCH_INDEX)
        }


def _plain(value):
    with contextlib.suppress(TypeError, ValueError):
        return json.dumps(json.loads(value), sort_keys=True)
    return value


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("original"))
    site.run("prepare")
    site.run("shell", "--no-imports", "--command", FILL)
    site.archive = site.folder / "site.zip"
    site.run("backup", site.archive)
    return site


@pytest.fixture
def copy(original, tmp_path):
    shutil.copytree(original.folder / "data", tmp_path / "copy/data")
    return Site(tmp_path / "copy")


@pytest.fixture
def empty(tmp_path):
    return Site(tmp_path / "empty")


@pytest.fixture
def on_postgres(postgres, tmp_path):
    name = f"site_{uuid.uuid4().hex}"
    postgres.query(f"CREATE DATABASE {name}")
    return Site(tmp_path / "postgres", DATABASE_URL=postgres.url.removesuffix("postgres") + name)


def test_every_row_and_the_key_move_to_postgresql_and_back(original, on_postgres, empty):
    on_postgres.run("restore", original.archive)
    on_postgres.run("backup", empty.folder)
    [archive] = empty.folder.glob("rogue-*.zip")
    empty.run("restore", archive)

    rows = original.rows()
    assert len(rows["games_turn"]) > 500
    # PostgreSQL adds the content types and permissions of the workers' queue.
    returned = empty.rows().items()
    assert {name: [r for r in held if "procrastinate" not in r] for name, held in returned} == rows
    assert empty.query(f"SELECT rowid FROM {SEARCH_INDEX}('perche')")
    assert empty.key.read_text() == on_postgres.key.read_text() == original.key.read_text()
    assert archive.stat().st_mode & 0o077 == empty.key.stat().st_mode & 0o077 == 0
    add = "from django.contrib.auth.models import User; print(User.objects.create().pk)"
    assert on_postgres.run("shell", "--no-imports", "--command", add) == "701\n"


def test_a_row_that_postgresql_cannot_hold_is_named_and_nothing_changes(
    original, copy, on_postgres
):
    on_postgres.run("restore", original.archive)
    copy.query("UPDATE auth_user SET username = printf('%.200c', 'x')")
    copy.run("backup", copy.folder / "long.zip")

    said = on_postgres.refusal("restore", copy.folder / "long.zip", "--overwrite")

    assert "row 700 of auth_user: value too long" in said
    assert '"username": "ana"' in on_postgres.run("dumpdata", "auth.user")
    assert "Restored" in on_postgres.run("restore", original.archive, "--overwrite")


def test_nothing_is_overwritten_unasked_and_what_is_overwritten_is_kept(original, copy):
    copy.query("UPDATE auth_user SET username = 'ben'")
    assert "exists already" in copy.refusal("backup", original.archive)
    assert "add --overwrite" in copy.refusal("restore", original.archive)
    assert copy.query("SELECT username FROM auth_user") == [("ben",)]

    copy.run("restore", shutil.copy(original.archive, copy.folder), "--overwrite")

    assert copy.rows() == original.rows()
    [aside] = copy.folder.glob("before-restore-*.zip")
    assert b'"ben"' in ZipFile(aside).read("auth_user.jsonl")


def test_a_backup_of_an_older_version_is_brought_up_to_date(original, copy, empty):
    copy.run("migrate", "auth", "0011")
    copy.run("backup", copy.folder / "old.zip")
    empty.run("restore", copy.folder / "old.zip")
    assert empty.query("SELECT 1 FROM django_migrations WHERE app = 'auth' AND name LIKE '0012%'")
    assert empty.rows()["games_turn"] == original.rows()["games_turn"]


def test_the_secret_key_never_changes_unnoticed(original, empty):
    keyless = empty.folder / "keyless.zip"
    original.run("backup", keyless, "--without-key")
    assert "secret_key" not in ZipFile(keyless).namelist()
    assert "the old site's key" in empty.refusal("restore", keyless)
    assert "Unset ROGUE_SECRET" in empty.refusal("restore", original.archive, ROGUE_SECRET_KEY="x")
    own = empty.key.read_text()
    empty.run("restore", original.archive, "--new-key")
    assert empty.key.read_text() == own


def test_a_damaged_backup_is_refused(original, empty):
    whole, damaged = original.archive.read_bytes(), empty.folder / "damaged.zip"
    middle = len(whole) // 2
    for content in (whole[:middle], whole[:middle] + bytes(100) + whole[middle + 100 :]):
        damaged.write_bytes(content)
        with pytest.raises(BackupError, match="is damaged"):
            examine(damaged)


@pytest.mark.parametrize("spared", [0, 100_000])
def test_a_damaged_database_is_left_alone_and_the_way_round_it_is_told(original, copy, spared):
    damaged = copy.sqlite.read_bytes()[:spared].ljust(copy.sqlite.stat().st_size, b"x")
    copy.sqlite.write_bytes(damaged)

    said = copy.refusal("restore", original.archive, "--overwrite")

    assert f"{copy.sqlite} is damaged" in said
    assert copy.sqlite.read_bytes() == damaged


def test_a_folder_that_is_not_there_yet_is_made(copy):
    copy.run("backup", "nightly/")
    assert len(list(copy.folder.glob("nightly/rogue-*.zip"))) == 1


def test_an_empty_database_is_not_passed_off_as_a_backup(empty):
    assert "is empty" in empty.refusal("backup", empty.folder)
    assert not list(empty.folder.glob("*.zip*"))


def test_sqlite_is_saved_past_a_writer_and_not_restored_under_a_running_site(copy):
    archive = copy.folder / "live.zip"
    with contextlib.closing(sqlite3.connect(copy.sqlite)) as writer:
        writer.execute("UPDATE auth_user SET username = 'uncommitted'")
        copy.run("backup", archive)
    assert b'"ana"' in ZipFile(archive).read("auth_user.jsonl")
    with ScriptedProvider() as provider, rogue_up(copy.folder, **provider.environment):
        assert "in use" in copy.refusal("restore", archive, "--overwrite")


def test_a_killed_backup_leaves_no_file(copy):
    (copy.folder / "nightly").mkdir()
    dying = """
import os
from django.core.management import call_command
from rogue_site.backups import tables
tables.lines_of = lambda table: os._exit(9)
call_command("backup", "nightly")
"""
    copy.run("shell", "--no-imports", "--command", dying, status=9)
    assert not list((copy.folder / "nightly").iterdir())
