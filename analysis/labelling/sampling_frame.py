"""Everything that a sample could be drawn from, in the same order on any database."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from analysis.judges.plain_turns import turn_key
from analysis.judges.rubrics import source_of
from analysis.records.labels import Rubric
from analysis.records.record import records
from games.models import Session


class Candidate(NamedTuple):
    session: UUID
    key: str
    turns: tuple[int, ...]
    model: str
    answer: str = ""


def judges_items(
    sessions: QuerySet[Session], rubric: Rubric, question: str, judge: str
) -> Iterator[Candidate]:
    """Yields the items that the judge scored or, with no judge, all that have text to read."""
    for record in records(sessions.order_by("pk"), judge=judge, rubrics=[str(rubric)]):
        source = source_of(rubric, record.game)
        for item in source.items_of(record):
            answer = source.answer(record, item.key, question) if judge else None
            if answer or (not judge and source.exhibit(record, item)):
                subject = record.subject(item.seat)
                yield Candidate(record.id, item.key, item.turns, subject, answer or "")


def plain_turns(sessions: QuerySet[Session]) -> Iterator[Candidate]:
    """What the seats themselves wrote: neither the engine's turns nor its fallbacks."""
    for record in records(sessions.order_by("pk")):
        for turn in record.moves:
            if turn.text and not turn.fallback:
                key = turn_key(turn.position)
                yield Candidate(record.id, key, (turn.position,), record.subject(turn.seat))
