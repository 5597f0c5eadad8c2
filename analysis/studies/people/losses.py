"""Counts the games that leave a study with their people, and keeps nothing else of them."""

from collections import Counter
from typing import Any
from uuid import UUID

from django.db.models import Count, F, Max, Q, QuerySet

from analysis.studies.models import Loss, LostGames, Study, StudyGame
from games.models import Origin, Session
from participants import retention
from participants.models import Policy


def note_withdrawal(sessions: QuerySet[Session], **signal: Any) -> None:
    """Receives `withdrawing`."""
    _note(_still_counted(sessions), Loss.WITHDRAWN)


def note_erasure(sessions: list[UUID]) -> None:
    games = _still_counted(sessions)
    if games.exists():
        expired = Q(session__in=retention.expired(Policy.get()))
        of_people = Q(session__origin=Origin.ENROLLED)
        _note(games.filter(expired), Loss.EXPIRED)
        _note(games.filter(of_people & ~expired), Loss.DELETED)
        _note(games.filter(~of_people & ~expired), Loss.CASE_DELETED)


def losses(study: Study, pilot: bool) -> Counter[tuple[str, str]]:
    """By reason, in words, and by condition."""
    found: Counter[tuple[str, str]] = Counter()
    noted: Counter[str] = Counter()
    for each in study.lost_games.filter(pilot=pilot):
        found[each.get_reason_display(), each.condition] = each.count
        noted[each.condition] += each.count
    # Release 0.1.0 noted none, but people's games are numbered in turn, so those show as gaps.
    games = study.games.filter(pilot=pilot, session__origin=Origin.ENROLLED).values("condition")
    here = Count("pk", filter=Q(session__consented=True))
    for row in games.annotate(gaps=Max("index") + 1 - here).order_by():
        reason = "it was withdrawn, deleted or not imported"
        found[reason, row["condition"]] = row["gaps"] - noted[row["condition"]]
    return +found


def _still_counted(sessions: QuerySet[Session] | list[UUID]) -> QuerySet[StudyGame]:
    """A game that was withdrawn was noted then."""
    return StudyGame.objects.filter(session__in=sessions, session__consented=True)


def _note(games: QuerySet[StudyGame], reason: Loss) -> None:
    groups = games.values("study_id", "pilot", "condition").annotate(count=Count("pk"))
    for group in groups.order_by():
        count = group.pop("count")
        row, _ = LostGames.objects.get_or_create(reason=reason, **group)
        LostGames.objects.filter(pk=row.pk).update(count=F("count") + count)
