import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError
from django.utils import timezone

from rogue_common import preflight
from rogue_site.backups import saving
from rogue_site.backups.tables import BackupError


class Command(BaseCommand):
    help = "Write the whole database and the secret key to a zip file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a new file, or a folder for a dated one")
        parser.add_argument(
            "--without-key", action="store_true", help="leave the secret key out; keep it elsewhere"
        )

    def handle(self, *args: Any, without_key: bool, **options: Any) -> None:
        path = Path(options["path"]).expanduser()
        if path.is_dir() or options["path"].endswith(("/", os.sep)):
            path /= f"rogue-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} exists already. Choose another name, or give a folder.")
        preflight.check_database()
        try:
            path.parent.mkdir(exist_ok=True)
            rows = saving.save(path, with_key=not without_key)
        except OSError as error:
            raise CommandError(f"{path} cannot be written: {error.strerror}.") from error
        except (BackupError, DatabaseError) as error:
            raise CommandError(f"No backup was made. {error}") from error
        key = "without" if without_key else "with"
        self.stdout.write(f"Saved {rows:,} rows to {path}, {key} the secret key. Keep it private.")
