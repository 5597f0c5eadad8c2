"""Migrations and imports take turns."""

from concurrent.futures import ThreadPoolExecutor
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection

from rogue_common import locks
from scenarios.models import WordPair
from tests.support.waiting import eventually


def rogue(*arguments):
    try:
        call_command(*arguments, stdout=StringIO())
    finally:
        connection.close()


@pytest.mark.parametrize("first", [["migrate"], ["import", "pairs.csv", "--language", "en"]])
def test_the_second_waits_for_the_first(transactional_db, tmp_path, monkeypatch, caplog, first):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("first,second\nlamp,torch\n")
    with ThreadPoolExecutor() as pool:
        with locks.one_at_a_time():
            both = [
                pool.submit(rogue, *first),
                pool.submit(rogue, "import", "pairs.csv", "--language", "en"),
            ]
            eventually(lambda: caplog.text.count("Waiting for another process") == 2, 20)
            assert not any(command.done() for command in both)
        for command in both:
            command.result()
    assert WordPair.objects.count() == 1
