"""Finds rubrics, revises them, and loads the shipped ones."""

import tomllib
from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from analysis.judges.items import Source
from analysis.judges.own_rubrics import own_source
from analysis.records.labels import Rubric
from analysis.records.record import Record
from games.rules.registry import module_of, toml_files

WORDING = ("title", "instructions", "questions")


class UnknownRubric(ValueError):
    """Worded for a researcher."""


@cache
def sources_of(game: str) -> dict[str, Source]:
    """Those of the shipped rubrics."""
    found = getattr(module_of(game, "measures"), "SOURCES", ())
    return {source.slug: source for source in found}


def source_of(rubric: Rubric, game: str) -> Source:
    return own_source(rubric) if rubric.game else sources_of(game)[rubric.slug]


def source_in(record: Record, name: str) -> Source:
    """`name` is a slug, or "slug@version". An own rubric is looked up once for each record."""
    if shipped_source := sources_of(record.game).get(name.partition("@")[0]):
        return shipped_source
    if (source_in, name) not in record.derived:
        record.derived[source_in, name] = own_source(rubrics_for(record.game, [name])[0])
    return record.derived[source_in, name]


def slugs_of(game: str) -> list[str]:
    """The shipped rubrics, and then researchers' own."""
    own = Rubric.objects.filter(game=game).values_list("slug", flat=True)
    return list(dict.fromkeys([*sources_of(game), *own]))


def chosen(game: str, names: Sequence[str] | None) -> dict[str, int | None]:
    """Slugs, with those that they need, each with its version if the name pins one: "tells@2"."""
    sources = sources_of(game)
    found: dict[str, int | None] = {}
    for name in sources if names is None else names:
        slug, pinned, version = name.partition("@")
        if slug not in sources and slug not in slugs_of(game):
            known = ", ".join(slugs_of(game)) or "none"
            raise UnknownRubric(f"{game} has no rubric “{slug}”. It has: {known}.")
        if pinned and not (version.isascii() and version.isdecimal() and len(version) < 10):
            raise UnknownRubric(f"“{name}” needs a version number after the @, as in {slug}@1.")
        for needed in sources[slug].needs if slug in sources else ():
            found.setdefault(needed, None)
        found[slug] = int(version) if pinned else found.get(slug)
    return found


def rubrics_for(game: str, names: Sequence[str] | None = None) -> list[Rubric]:
    """The rows to judge by. `str(rubric)` is a name that pins its version."""
    wanted = chosen(game, names)
    if wanted.keys() - set(Rubric.objects.values_list("slug", flat=True)):
        load_shipped()
    found = []
    for slug, version in wanted.items():
        versions = Rubric.objects.filter(slug=slug)
        rubric = (versions if version is None else versions.filter(version=version)).first()
        if rubric is None:
            raise UnknownRubric(f"“{slug}” has no version {version}; the newest is {versions[0]}.")
        found.append(rubric)
    return found


def revise(slug: str, wording: dict[str, Any], **origin: Any) -> Rubric:
    """The newest version, after adding one if the wording differs."""
    with transaction.atomic():
        # Every writer locks the first version, which is always there to be locked.
        Rubric.objects.select_for_update().get(slug=slug, version=1)
        newest = Rubric.objects.current().get(slug=slug)
        if _says(newest, wording):
            return newest
        return Rubric.objects.create(slug=slug, version=newest.version + 1, **wording, **origin)


def load_shipped() -> None:
    """A new shipped wording becomes a new version, unless someone has edited that rubric."""
    held, files = {rubric.slug: rubric for rubric in Rubric.objects.current()}, shipped()
    new = [Rubric(slug=slug, shipped=True, **files[slug]) for slug in files if slug not in held]
    Rubric.objects.bulk_create(new, ignore_conflicts=True)
    for slug in files.keys() & held.keys():
        if held[slug].shipped and not _says(held[slug], files[slug]):
            revise(slug, files[slug], shipped=True)


def load_after_migrating(using: str = DEFAULT_DB_ALIAS, apps: Any = None, **signal: Any) -> None:
    """Receives `post_migrate`, which also comes when the app has been migrated backwards."""
    if Rubric._meta.db_table in connections[using].introspection.table_names():
        migrated = apps.get_model("analysis.Rubric") if apps else Rubric
        if len(migrated._meta.fields) == len(Rubric._meta.fields):
            load_shipped()


@cache
def shipped() -> dict[str, dict[str, Any]]:
    found = {}
    for slug, path in toml_files("rubrics").items():
        file = tomllib.loads(path.read_text("utf-8-sig"))
        questions = [
            {"name": name, "text": q["text"].strip(), "options": q.get("options", ["no", "yes"])}
            for name, q in file["questions"].items()
        ]
        instructions = file["instructions"].strip()
        found[slug] = {
            "title": file["title"],
            "instructions": instructions,
            "questions": questions,
        }
    return found


def _says(rubric: Rubric, wording: dict[str, Any]) -> bool:
    return all(getattr(rubric, name) == said for name, said in wording.items())
