from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from analysis.exchange.exporting import Export
from analysis.exchange.source import exportable
from analysis.studies.models import Study
from games.models import Origin, Session
from games.rules.registry import games
from rogue.exports.formats import FORMATS
from rogue.exports.manifest import FormatName

LOOKUPS = {
    "study": "study_game__study__name__in",
    "condition": "study_game__condition__in",
    "game": "game__in",
    "origin": "origin__in",
    "language": "language__in",
    "since": "created_at__date__gte",
    "until": "created_at__date__lte",
}
ORIGINS = [origin for origin in Origin.values if origin != Origin.BRANCH]


def day(text: str) -> str:
    return date.fromisoformat(text).isoformat()


class Command(BaseCommand):
    help = "Write the ended, consented games to DIR as tables, with a dictionary and a manifest."
    # The checks load every page's code, and libraries that an export has no use for.
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("folder", metavar="DIR", type=Path, help="a new or empty folder")
        add("--format", choices=FORMATS, default="jsonl", help="default: jsonl")
        text = parser.add_mutually_exclusive_group().add_argument
        text("--mask", action="store_true", default=True, help="mask personal details (default)")
        kept = "keep e-mail addresses, phone numbers, user names and endpoints' names"
        text("--unmasked", action="store_false", dest="mask", help=kept)
        add("--branches", action="store_true", help="add the branches of the exported games")
        only = parser.add_argument_group("filters", "All but the dates may be repeated.")
        only.add_argument("--study", action="append", metavar="NAME", help="pilots included")
        only.add_argument("--condition", action="append", metavar="NAME")
        only.add_argument("--game", action="append", choices=sorted(games()))
        only.add_argument("--origin", action="append", choices=ORIGINS)
        only.add_argument("--language", action="append", metavar="CODE")
        only.add_argument("--since", type=day, metavar="YYYY-MM-DD", help="begun on or after")
        only.add_argument("--until", type=day, metavar="YYYY-MM-DD", help="begun on or before")

    def handle(self, *, folder: Path, format: FormatName, mask: bool, **options: Any) -> None:
        folder = Path(folder).expanduser()
        migrations = MigrationExecutor(connection)
        if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
            raise CommandError("The database is not set up. Run `rogue migrate` first.")
        known = sorted(Study.objects.values_list("name", flat=True))
        for name in options["study"] or ():
            if name not in known:
                raise CommandError(
                    f"There is no study “{name}”. There are: {', '.join(known) or 'none'}."
                )
        filters = {name: options[name] for name in LOOKUPS if options[name]}
        chosen = Session.objects.filter(**{LOOKUPS[name]: filters[name] for name in filters})
        chosen, branches = chosen.without_branches(), options["branches"]
        export = Export(chosen, format, mask, branches=branches, filters=filters)
        try:
            if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
                raise CommandError(f"{folder} is not empty. Name a new folder.")
            export.write(folder)
        except OSError as error:
            raise CommandError(f"{folder} cannot be written ({error.strerror}).") from error
        for entry in reversed(export.tables.values()):
            if entry.rows:
                self.stdout.write(f"{entry.rows:>11,}  {entry.file}")
        if left := chosen.count() - exportable(chosen).count():
            self.stdout.write(f"Games left out, as not ended or without consent: {left:,}.")
        if not export.tables["sessions"].rows:
            self.stdout.write("No game was exported, so the tables are empty.")
        self.stdout.write(f"Exported to {folder}. Its README.md explains each column.")
