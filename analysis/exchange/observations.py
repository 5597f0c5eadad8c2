"""The rows of the `observations` table, counted just as a report counts them."""

import json
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache, partial
from typing import Any
from uuid import UUID

from analysis.measures.catalogue import GAMES, measures_of
from analysis.measures.measure import Measure
from analysis.records.readings import read
from analysis.records.record import Record, records
from analysis.reports.selection import Entry, Selection
from analysis.studies import own_measures
from analysis.studies.models import Study
from games.models import Session
from rogue.exports.cells import sound
from rogue.measures import Observation
from rogue_common.batches import batched
from rogue_common.redaction import Redaction
from scenarios.digests import digest_of

GAMES_AT_ONCE = 100
UNCOUNTABLE = "the measure cannot read this game"

logger = logging.getLogger(__name__)


class ObservationRows:
    def __init__(self, rule: Redaction, unjudged: Set[UUID]) -> None:
        self._unjudged = unjudged
        # Most cells repeat a few short values.
        self._text = lru_cache(4096)(lambda text: rule.figures(sound(text)))
        self._labels = lru_cache(4096)(partial(_as_json, rule))
        self._of_study = cache(_of_study)
        self._of_site = cache(_of_site)

    def of(self, games: Sequence[UUID]) -> Iterator[list[Any]]:
        for batch in batched(list(games), GAMES_AT_ONCE):
            sessions = Session.objects.without_branches().filter(pk__in=batch, game__in=GAMES)
            groups: dict[tuple[str | None, bool | None], list[UUID]] = defaultdict(list)
            rows: dict[UUID, Iterator[list[Any]]] = {}
            places = sessions.values_list("pk", "study_game__study__name", "study_game__pilot")
            for pk, name, pilot in places:
                groups[name, pilot].append(pk)
            for (study, is_pilot), ids in groups.items():
                own = Session.objects.filter(pk__in=ids)
                if study:
                    selection, measures = self._of_study(study)
                    for entry in selection.entries(own, read_only=True):
                        rows[entry.record.id] = self._rows(entry, measures, study, bool(is_pilot))
                    continue
                for record in records(own, measured=True, read_only=True):
                    entry = Entry(record, "", record.left_out, is_registered=False)
                    rows[record.id] = self._rows(entry, self._of_site(record.game), None, False)
            for game in batch:
                yield from rows.pop(game, ())

    def _rows(
        self, entry: Entry, measures: Iterable[Measure], study: str | None, pilot: bool
    ) -> Iterator[list[Any]]:
        record, text = entry.record, self._text
        record.pseudonymise()
        models = frozenset(seat.model for seat in record.seats.values())
        if record.id in self._unjudged:
            record.labels, record.judge_calls, record.measured = {}, [], {}
        if record.reveal and not record.reading:
            record.reading = _unless_it_fails(lambda: read(record), record.id) or {}
        cluster = _unless_it_fails(lambda: record.cluster, record.id) or record.id
        about: list[Any] = [
            str(record.id),
            record.game,
            record.origin,
            study,
            entry.condition or None,
            pilot,
        ]
        about += [entry.is_registered, record.briefing, digest_of(str(cluster))[:16]]
        for measure in measures:
            if measure.rubric and measure.rubric not in record.labels:
                continue
            why = "" if entry.counts_for(measure) else entry.excluded
            found = _unless_it_fails(partial(_observed, measure, record), record.id)
            if found is None:
                found, why = [Observation(None)], UNCOUNTABLE
            head = [*about, measure.name, measure.kind, measure.file, measure.is_later]
            head += [bool(why), why]
            for each in found:
                by = tuple(pair for pair in each.by.items() if pair[0] != "judge")
                yield [
                    *head,
                    *(None if n is None else float(n) for n in (each.value, each.chance)),
                    *(text(each.subject), each.failure, text(each.by.get("judge", ""))),
                    *(str(list(each.turns)), self._labels(by, models)),
                ]


def _of_study(name: str) -> tuple[Selection, list[Measure]]:
    study = Study.objects.get(name=name)
    return Selection(study), list(own_measures.of_study(study).values())


def _of_site(game: str) -> list[Measure]:
    added = own_measures.on_record(game, Session.objects.filter(game=game, study_game=None))
    return list(own_measures.joined(measures_of(game), added).values())


def _observed(measure: Measure, record: Record) -> list[Observation]:
    return list(measure.observe(record))


def _as_json(rule: Redaction, by: Iterable[tuple[str, str]], models: Set[str]) -> str:
    """The date in a model's name would be masked as a phone number."""
    labels = {
        sound(key): (rule.figures if label in models else rule.words)(sound(str(label)))
        for key, label in by
    }
    return json.dumps(labels, ensure_ascii=False, sort_keys=True)


def _unless_it_fails(work: Callable[[], Any], game: UUID) -> Any:
    """An imported game may lack what its measures read, and its other rows must still leave."""
    try:
        return work()
    except Exception as error:
        logger.warning("A measure cannot read the game %s: %r", game, error)
        return None
