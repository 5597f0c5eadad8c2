"""Close reading of a game's words takes ten times as long as all the rest, so its result is kept.

A reading is made again once the word lists, or the code that applies them, have changed.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from analysis.records.models import Reading
from analysis.records.source_files import source_files, word_lists
from games.rules.registry import module_of, packages

if TYPE_CHECKING:
    from analysis.records.record import Record

WORD_LISTS = ("language", "confessions", "phrases")

Found = dict[str, dict[str, Any]]


def add_kept_readings(chunk: Iterable["Record"]) -> dict[UUID, "Record"]:
    """Returns the records that still lack theirs."""
    wanted = {record.id: record for record in chunk if _reader(record.game) and record.reveal}
    kept = Reading.objects.filter(pk__in=wanted, edition=edition())
    for pk, found in kept.values_list("pk", "turns"):
        wanted.pop(pk).reading = found
    return wanted


def add_readings(chunk: Iterable["Record"]) -> None:
    """Gives each record its reading, in one query and another to store those that were missing."""
    wanted = add_kept_readings(chunk)
    for record in wanted.values():
        record.reading = read(record)
    Reading.objects.bulk_create(
        (Reading(pk=pk, edition=edition(), turns=wanted[pk].reading) for pk in sorted(wanted)),
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["edition", "turns"],
    )


def read(record: "Record") -> Found:
    reader = _reader(record.game)
    return reader(record) if reader else {}


@cache
def edition() -> str:
    """A digest of the packages of the games that have a `read`, and of what they share."""
    readers = (package for game, package in packages().items() if _reader(game))
    shared = ("analysis.records", "scenarios.word_lists", "scenarios.words")
    files = source_files(*shared, *readers) | word_lists(*WORD_LISTS)
    return hashlib.sha256(b"".join(file.read_bytes() for file in files.values())).hexdigest()[:16]


@cache
def _reader(game: str) -> Callable[["Record"], Found] | None:
    return getattr(module_of(game, "measures"), "read", None)
