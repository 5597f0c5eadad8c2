from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from analysis.annotation import importing as labels
from analysis.exchange import importing as games
from rogue_common import locks
from scenarios import importing as cases
from scenarios.files.text import BadFile

# Each module has READS, a phrase for the help, and import_path(path, *, language). That returns
# the lines to print (none if the path holds nothing of its kind) or raises BadFile.
READS = "; ".join(importer.READS for importer in (games, cases, labels))


class Command(BaseCommand):
    help = f"Imports everything at PATH or, if a file is bad, nothing. It reads {READS}."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="show what would change")
        parser.add_argument("--language", default="", help="for files that name none, such as it")

    def handle(self, *, path: Path, dry_run: bool, language: str, **options: Any) -> None:
        path, language = Path(path).expanduser(), language.lower()
        if not path.exists():
            raise CommandError(f"{path} does not exist.")
        try:
            with locks.one_at_a_time(), transaction.atomic():
                migrations = MigrationExecutor(connection)
                if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
                    raise CommandError("The database is not set up. Run `rogue migrate` first.")
                # Games bring their own cases and labels.
                lines = games.import_path(path, language=language) or [
                    *cases.import_path(path, language=language),
                    *labels.import_path(path, language=language),
                ]
                transaction.set_rollback(dry_run)
        except BadFile as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        if not lines and (folder := games.games_inside(path)):
            raise CommandError(f"The games are one level down. Import {folder} instead.")
        if not lines:
            raise CommandError(f"{path} holds nothing to import. This command reads {READS}.")
        self.stdout.write("\n".join(lines))
        self.stdout.write("This was a dry run: nothing was saved." if dry_run else "Imported.")
