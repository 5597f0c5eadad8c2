"""Each release's export, imported by today's code."""

import json
import zipfile

import pytest

from rogue.exports.cells import Type
from tests.analysis.exchange.stocked import rogue, rows
from tests.released.figures import assert_lamp_keeps_its_figures
from tests.released.kept import EXPORT, FOLDER, RELEASES

# They belong to no game, and an import brings no participants.
NOT_IMPORTED = ("unseated_answers",)


def cells(folder, table, columns):
    """With JSON parsed, since PostgreSQL reorders its keys."""
    return [
        {
            name: json.loads(row[name]) if kind == Type.JSON and row[name] else row[name]
            for name, kind in columns.items()
        }
        for row in rows(folder, table)
    ]


@pytest.mark.parametrize("release", RELEASES)
def test_an_old_export_comes_in_whole(admin_client, tmp_path, release):
    old, new = tmp_path / "old", tmp_path / "new"
    with zipfile.ZipFile(FOLDER / release / EXPORT) as archive:
        archive.extractall(old)

    rogue("import", FOLDER / release / EXPORT)
    rogue("export", new, "--unmasked", "--branches")

    for table, entry in json.loads((old / "manifest.json").read_bytes())["tables"].items():
        assert entry["rows"], table
        kept = [] if table in NOT_IMPORTED else cells(old, table, entry["columns"])
        assert cells(new, table, entry["columns"]) == kept, table
    assert_lamp_keeps_its_figures(admin_client)
