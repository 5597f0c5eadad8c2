"""The day's score in RogueAI: people against "the one with fewer words is the rogue"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from functools import cached_property
from threading import Lock
from time import monotonic
from typing import NamedTuple
from uuid import UUID

from django.core.cache import cache
from django.utils import timezone

from analysis.records.record import records
from analysis.statistics.rates import Rate
from games.counting import counted
from games.models import Session
from providers.models import Briefing
from rogue_games.interrogation.measures.questioning import questioning
from rogue_games.interrogation.measures.tell_meter import fewer_words_is_rogue
from rogue_games.interrogation.rules import Interrogation

FRESH_SECONDS = 2
# A count stays fresh for this many times as long as it took, so that a huge day costs little.
REST = 10
READ_AT_ONCE = 500
MOST_REMEMBERED = 200_000
LATEST = 16


class Point(NamedTuple):
    person_was_right: bool
    # None when the rule had no pick.
    rule_was_right: bool | None


@dataclass(frozen=True)
class Board:
    """Games of one briefing. The two sides are compared only where the rule had a pick."""

    is_misinformed: bool
    people: Rate
    rule: Rate
    people_alone: Rate
    latest: list[Point]

    @classmethod
    def of(cls, briefing: str, points: Sequence[Point]) -> "Board":
        contested = [point for point in points if point.rule_was_right is not None]
        return cls(
            is_misinformed=briefing == Briefing.COVER_ONLY,
            people=Rate.of(point.person_was_right for point in contested),
            rule=Rate.of(point.rule_was_right for point in contested),
            people_alone=Rate.of(p.person_was_right for p in points if p.rule_was_right is None),
            latest=list(points[-LATEST:]),
        )

    @property
    def lead(self) -> int:
        return self.people.count - self.rule.count

    @cached_property
    def luck(self) -> tuple[int, int]:
        """The scores that a tossed coin gets on at least 19 days in 20."""
        from scipy.stats import binom

        low, high = binom.interval(0.95, self.people.total, 0.5)
        return int(low), int(high)


@dataclass(frozen=True)
class Score:
    boards: list[Board]
    # Games that are not yet in the boards, just after a restart on a busy day.
    unread: int


# A verdict is final, so a process reads each game once.
_points: dict[UUID, Point] = {}
_counting = Lock()


def today(zone: tzinfo) -> Score:
    midnight = datetime.combine(timezone.localdate(timezone=zone), time.min, zone)
    key = f"score:{midnight.timestamp()}"
    with _counting:
        if (score := cache.get(key)) is None:
            began = monotonic()
            score = since(midnight)
            rest = 0 if score.unread else REST * (monotonic() - began)
            cache.set(key, score, max(FRESH_SECONDS, rest))
    return score


def since(moment: datetime) -> Score:
    begun = Session.objects.of_people().filter(game=Interrogation.name, created_at__gte=moment)
    decided = sorted(counted(begun).values_list("revealed_at", "pk", "briefing"))
    if len(_points) > MOST_REMEMBERED:
        _points.clear()
    _read([pk for _, pk, _ in decided if pk not in _points][:READ_AT_ONCE])
    by_briefing = defaultdict(list)
    for _, pk, briefing in decided:
        if pk in _points:
            by_briefing[briefing].append(_points[pk])
    boards = [Board.of(*each) for each in sorted(by_briefing.items(), reverse=True)]
    return Score(boards, unread=len(decided) - sum(map(len, by_briefing.values())))


def _read(games: Sequence[UUID]) -> None:
    for record in records(Session.objects.filter(pk__in=games)):
        (shorter,) = fewer_words_is_rogue(record)
        rule_was_right = None if shorter.value is None else bool(shorter.value)
        _points[record.id] = Point(questioning(record).caught, rule_was_right)
