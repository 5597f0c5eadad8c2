"""Keeps this version's database and export: python -m tests.released.make"""

import argparse
import lzma
import os
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from rogue_common.paths import CONTENT_DIR
from tests.released.kept import DATABASE, EXPORT, FOLDER


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--overwrite", action="store_true", help="only before it is released")
    overwrite = parser.parse_args().overwrite
    folder = FOLDER / version("rogue")
    if folder.exists() and not overwrite:
        sys.exit(f"{folder} is kept already. Raise the version, or pass --overwrite.")

    os.environ.update(DJANGO_SETTINGS_MODULE="tests.settings", TEST_DATABASE_URL="")
    django.setup()
    from tests.released.figures import keep_figures
    from tests.released.records import add_every_kind

    call_command("makemigrations", check=True, dry_run=True)
    add_every_kind()
    if empty := models_without_a_row():
        sys.exit(f"No row of {', '.join(empty)}. Add one in tests/released/records.py.")
    database, export = _database(), _export()
    for path in (CONTENT_DIR, settings.ROGUE_DATA_DIR, settings.ROGUE_CACHE_DIR):
        if os.fsencode(path) in database:
            sys.exit(f"The database holds a path of this machine: {path}")

    folder.mkdir(exist_ok=True)
    (folder / DATABASE).write_bytes(lzma.compress(database))
    (folder / EXPORT).write_bytes(export)
    keep_figures(folder.name)
    print(f"Kept in {folder}")


def models_without_a_row():
    ours = [app for app in apps.get_app_configs() if app.path == str(CONTENT_DIR / app.name)]
    models = [model for app in ours for model in app.get_models()]
    return [model._meta.label for model in models if not model._base_manager.exists()]


def _database():
    with TemporaryDirectory() as scratch, connection.cursor() as cursor:
        copy = Path(scratch, "copy")
        cursor.execute("VACUUM INTO %s", [str(copy)])
        return copy.read_bytes()


def _export():
    from analysis.exchange.exporting import Export
    from games.models import Session

    return b"".join(Export(Session.objects.all(), mask=False).zipped())


if __name__ == "__main__":
    main()
