import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from scenarios import limits
from scenarios.case import LEVELS
from scenarios.files.case_file import CaseFile, write_case
from scenarios.fresh import difficulty_of, digest_of_case
from scenarios.generator import Theme, generate, languages, shipped_themes
from scenarios.models import ThemeRow
from scenarios.themes import themes_in_play


class Command(BaseCommand):
    help = "Generates case files, each with a proof that it can be solved."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        new = actions.add_parser("generate", help="write new case files into DIR")
        new.add_argument("folder", metavar="DIR", type=Path)
        new.add_argument("--count", type=int, default=10, help="how many (default: 10)")
        new.add_argument("--level", type=int, default=2, choices=LEVELS, help="(default: 2)")
        new.add_argument("--seed", help="the same seed gives the same cases (default: a new one)")
        new.add_argument("--language", default="en", type=str.lower, choices=languages())
        new.add_argument("--theme", help="a theme's short name (default: all in turn)")

    def handle(self, *args: Any, **options: Any) -> None:
        folder, count = Path(options["folder"]).expanduser(), options["count"]
        if not 1 <= count <= limits.FILES_IN_FOLDER:
            raise CommandError(f"--count must be from 1 to {limits.FILES_IN_FOLDER:,}.")
        seed = secrets.token_hex(8) if options["seed"] is None else options["seed"]
        themes = _themes(options["language"], options["theme"])
        files = {
            folder / f"{entry.slug}.toml": write_case(entry).encode()
            for entry in _entries(themes, options["level"], seed, count)
        }
        try:
            written = _write_new(folder, files)
        except OSError as error:
            raise CommandError(f"{error.filename or folder}: {error.strerror}.") from error
        there = f", where {len(files) - written} already were" if written < len(files) else ""
        self.stdout.write(f"Wrote {written} of the cases of seed {seed} to {folder}{there}.")
        self.stdout.write(f"Add them with: rogue import {folder}")


def _themes(language: str, slug: str | None) -> list[Theme]:
    # Cases can be generated before there is any site.
    has_site = ThemeRow._meta.db_table in connection.introspection.table_names()
    themes = themes_in_play(language) if has_site else shipped_themes(language)
    if chosen := [theme for theme in themes if slug in (None, theme.slug)]:
        return chosen
    known = ", ".join(theme.slug for theme in themes)
    raise CommandError(f"There is no theme “{slug}”. Choose from {known}.")


def _entries(themes: Sequence[Theme], level: int, seed: str, count: int) -> Iterator[CaseFile]:
    in_turn = Random(seed).sample(themes, len(themes))
    for number in range(count):
        theme = in_turn[number % len(in_turn)]
        case = generate(theme, level, f"{seed}/{number}")
        # A slug is public, and the seed would give the answer away.
        slug = f"{theme.slug}-{level}-{digest_of_case(case)[:10]}"
        yield CaseFile(slug, case, difficulty_of(level).value)


def _write_new(folder: Path, files: dict[Path, bytes]) -> int:
    """All that are not there yet, or none if one would replace a different file."""
    new = {path: text for path, text in files.items() if not path.exists()}
    for path, text in files.items():
        if path not in new and path.read_bytes() != text:
            raise CommandError(f"{path} exists and differs, so nothing was written.")
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in new.items():
        with path.open("xb") as file:
            file.write(text)
    return len(new)
