"""How far a study's latest run has come."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from analysis.studies.control import Venue
from analysis.studies.models import HOLDS_A_PLACE, SILENCE, Study, StudyGame, StudyStatus
from analysis.studies.spending import A_DOLLAR, dollars
from games import stalls
from games.models import Status, Turn


@dataclass(frozen=True)
class Tally:
    condition: str
    planned: int
    done: int = 0
    playing: int = 0
    abandoned: int = 0
    done_this_run: int = 0


@dataclass(frozen=True)
class Progress:
    study: Study
    tallies: list[Tally]
    # The games under way, as so many whole games. Many may end at nearly the same time.
    partly_played: float = 0
    # The games that wait for a provider which is down.
    held_up: int = 0

    @classmethod
    def of(cls, study_id: int) -> "Progress":
        study = Study.objects.defer("snapshot", "registered").get(pk=study_id)
        since = study.started_at or study.created_at
        if study.plan.people:
            return cls(study, _of_people(study))
        games = study.games.filter(
            pilot=bool(study.pilot), index__lt=study.pilot or study.plan.games
        )
        counts = (
            games.order_by()
            .values_list("condition")
            .annotate(
                ended=Count("pk", filter=Q(done=True)),
                playing=Count("pk", filter=Q(done=False)),
                abandoned=Count("pk", filter=Q(session__status=Status.ABANDONED)),
                lately=Count("pk", filter=Q(done=True, session__ended_at__gte=since)),
            )
        )
        found = {condition: numbers for condition, *numbers in counts}
        planned = study.pilot or study.plan.games
        names = study.plan.condition_named
        tallies = [Tally(name, planned, *found.get(name, ())) for name in names]
        waiting = stalls.stalled().filter(session__in=games.values("session")).values("session")
        return cls(study, tallies, _partly_played(games), waiting.distinct().count())

    @property
    def planned(self) -> int:
        return sum(tally.planned for tally in self.tallies)

    @property
    def done(self) -> int:
        return sum(tally.done for tally in self.tallies)

    @property
    def is_running(self) -> bool:
        return self.study.status == StudyStatus.RUNNING

    @property
    def is_stalled(self) -> bool:
        """It should be running, and nothing has played it for a while."""
        latest = self.study.seen_at or self.study.started_at
        return self.is_running and latest is not None and timezone.now() - latest > SILENCE

    @property
    def seconds_left(self) -> float | None:
        lately = sum(tally.done_this_run for tally in self.tallies)
        if not (self.is_running and lately and self.study.started_at):
            return None
        elapsed = (timezone.now() - self.study.started_at).total_seconds()
        left = self.planned - self.done - self.partly_played
        return elapsed / (lately + self.partly_played) * max(left, 0)

    def __str__(self) -> str:
        study = self.study
        parts = [f"{self.done:,} of {self.planned:,} {'pilot games' if study.pilot else 'games'}"]
        if study.plan.people and (playing := sum(tally.playing for tally in self.tallies)):
            parts.append(f"{playing:,} under way")
        if abandoned := sum(tally.abandoned for tally in self.tallies):
            parts.append(f"{abandoned:,} {'dropped out' if study.plan.people else 'abandoned'}")
        if study.plan.budget is not None:
            parts.append(f"{dollars(study.spent / A_DOLLAR)} of {dollars(study.plan.budget)} spent")
        elif study.spent:
            parts.append(f"{dollars(study.spent / A_DOLLAR)} spent")
        if self.is_stalled:
            has_workers = study.runner.startswith(Venue.WORKERS)
            parts.append("waiting for `rogue worker`" if has_workers else "nothing is playing it")
        elif self.is_running and self.held_up:
            parts.append(f"{self.held_up:,} waiting for a provider that is down")
        elif seconds := self.seconds_left:
            parts.append(f"about {_duration(seconds)} left")
        return ", ".join(parts)


def _of_people(study: Study) -> list[Tally]:
    """A drop-out fills no place, and nobody can tell when the next person will come."""
    # By its games, since an imported study has no enrolments.
    games = study.games.filter(pilot=bool(study.pilot))
    holders = games.filter(HOLDS_A_PLACE)
    held = Counter(holders.values_list("condition", "done"))
    dropped = Counter(games.exclude(pk__in=holders).values_list("condition", flat=True))
    planned = study.pilot or study.plan.games
    return [
        Tally(name, planned, held[name, True], held[name, False], dropped[name])
        for name in study.plan.condition_named
    ]


def _partly_played(games: QuerySet[StudyGame]) -> float:
    recent = list(games.filter(done=True).order_by("-pk").values_list("session", flat=True)[:20])
    if not (turns := Turn.objects.filter(session__in=recent).count()):
        return 0
    playing = games.filter(done=False).values("session")
    return Turn.objects.filter(session__in=playing).count() / (turns / len(recent))


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds, -1), 10):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
