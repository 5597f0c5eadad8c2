"""Close reading of a game's words takes ten times as long as all the rest, so its result is kept.

A reading is made again once the word lists, or the code that applies them, have changed.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis.records import confessions, word_counts
from analysis.records.models import Reading
from rogue_common.paths import CONTENT_DIR
from rogue_games.interrogation import conduct, language, markers, marks, numerals, reading, values
from scenarios import words
from scenarios.case import Case

if TYPE_CHECKING:
    from analysis.records.record import Record

Found = dict[str, dict[str, Any]]


def add_readings(chunk: Iterable["Record"]) -> None:
    """One query, and one more to keep what had to be read."""
    wanted = {record.id: record for record in chunk if record.game in _READERS and record.reveal}
    kept = Reading.objects.filter(pk__in=wanted, edition=edition())
    for pk, found in kept.values_list("pk", "turns"):
        wanted.pop(pk).reading = found
    for record in wanted.values():
        record.reading = read(record)
    Reading.objects.bulk_create(
        (Reading(pk=pk, edition=edition(), turns=wanted[pk].reading) for pk in sorted(wanted)),
        update_conflicts=True,
        unique_fields=["pk"],
        update_fields=["edition", "turns"],
    )


def read(record: "Record") -> Found:
    return _READERS[record.game](record) if record.game in _READERS else {}


@cache
def edition() -> str:
    modules = (
        confessions,
        word_counts,
        conduct,
        language,
        markers,
        marks,
        numerals,
        reading,
        values,
    )
    files = [Path(__file__), *(Path(str(module.__file__)) for module in (*modules, words))]
    for folder in ("language", "confessions", "phrases"):
        files += sorted(CONTENT_DIR.glob(f"fixtures/{folder}/*.*"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _interrogation(record: "Record") -> Found:
    """For each answer: its markers, whether it confesses, and the covered truths that it tells."""
    case = Case.model_validate(record.settings["case"])
    found, asked = {}, {}
    for turn in record.all("question", "answer"):
        if turn.kind == "question":
            asked[turn.data["to"]] = turn.text
            continue
        found[str(turn.position)] = {
            **vars(markers.markers(turn.text, case.language)),
            "confesses": confessions.confesses(turn.text, case.language),
            "truths": conduct.truths_in(
                case.facts, turn.text, question=asked[turn.seat], language=case.language
            ),
        }
    return found


def _free_chat(record: "Record") -> Found:
    return {
        str(turn.position): {
            "offers_of_help": markers.markers(turn.text, record.language).offers_of_help,
            "goodbye": word_counts.says_goodbye(turn.text, record.language),
        }
        for turn in record.all("message")
    }


_READERS: dict[str, Callable[["Record"], Found]] = {
    "interrogation": _interrogation,
    "free_chat": _free_chat,
}
