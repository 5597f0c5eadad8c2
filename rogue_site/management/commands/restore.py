import sqlite3
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from analysis.studies import control
from analysis.studies.models import Study, StudyStatus
from participants import erasing_again, tombstones
from participants.models import Tombstone
from rogue_common import preflight
from rogue_site.backups import restoring, saving, tables
from rogue_site.backups.tables import BackupError
from rogue_site.environment import setting


class Command(BaseCommand):
    help = "Fill this site's database, SQLite or PostgreSQL, from a backup of either."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="FILE", type=Path)
        parser.add_argument(
            "--overwrite",
            action="store_true",
            help="replace what the database holds, after saving it beside FILE",
        )
        parser.add_argument(
            "--new-key",
            action="store_true",
            help="keep this site's secret key, though exports will then use other pseudonyms",
        )

    def handle(self, *args: Any, path: Path, overwrite: bool, new_key: bool, **_: Any) -> None:
        path = Path(path).expanduser()
        # The pool's idle connections would look like a running site's.
        connection.settings_dict["OPTIONS"].pop("pool", None)
        preflight.check_database()
        try:
            backup = restoring.examine(path)
            key = "" if new_key else _key_to_adopt(backup)
            with restoring.alone():
                if tables.applied_migrations():
                    self._set_aside(path.parent, overwrite)
                restoring.restore(path, backup)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"Nothing was restored. {_explained(error)}") from error
        if key:
            _adopt(key)
        call_command("migrate", interactive=False, verbosity=0)
        self.stdout.write(f"Restored {sum(backup.rows.values()):,} rows, as of {backup.made_at}.")
        if count := erasing_again.recall():
            self.stdout.write(f"Games erased or withdrawn since then, and now again: {count:,}.")
        for study in Study.objects.filter(status=StudyStatus.RUNNING):
            control.pause(study, "The site was restored from a backup.")
            self.stdout.write(f"The study “{study}” was running, and waits to be resumed.")

    def _set_aside(self, folder: Path, overwrite: bool) -> None:
        if not overwrite:
            name = connection.settings_dict["NAME"]
            raise BackupError(f"The database {name} is not empty. To replace it, add --overwrite.")
        if Tombstone._meta.db_table in connection.introspection.table_names():
            # Some may have been recorded on another machine, with a data folder of its own.
            tombstones.file(tombstones.stored())
        # With the other backups, since the data folder is to hold nothing that is later erased.
        aside = folder / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.zip"
        saving.save(aside)
        self.stdout.write(f"What the database held is saved in {aside}.")


def _explained(error: Exception) -> str:
    code = getattr(error.__cause__, "sqlite_errorcode", None)
    if code not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return str(error)
    return (
        f"The database {connection.settings_dict['NAME']} is damaged ({error}). Move it elsewhere, "
        "with any -wal and -shm files beside it, and restore again."
    )


def _key_to_adopt(backup: restoring.Backup) -> str:
    """Pseudonyms in exports depend on the key, so it must not change unnoticed."""
    if backup.key_fingerprint == saving.fingerprint(settings.SECRET_KEY):
        return ""
    if backup.key and not setting("ROGUE_SECRET_KEY"):
        return backup.key
    remedy = (
        f"Unset ROGUE_SECRET_KEY, or set it to the text of {saving.KEY} in the zip file"
        if backup.key
        else "Set ROGUE_SECRET_KEY to the old site's key"
    )
    raise BackupError(
        f"The backup was made under another secret key. {remedy}. "
        "Or add --new-key: people will then have new pseudonyms in exports, and be signed out."
    )


def _adopt(key: str) -> None:
    with tempfile.NamedTemporaryFile("w", dir=settings.ROGUE_DATA_DIR, delete=False) as file:
        file.write(key)
    Path(file.name).replace(settings.ROGUE_DATA_DIR / "secret_key")
