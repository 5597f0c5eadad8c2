"""A player's one attempt at each day's case, and the streak that they add up to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from django.db import transaction

from games.counting import counted, is_unplayed
from games.daily import days
from games.models import DailyCase, Origin, Progress, Session, Status
from games.models.session import SessionQuerySet
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from rogue_games.interrogation.setup import start_interrogation

# `failed`: the site cut the game short, or it was given up while an agent mostly failed to answer.
# `void`: it was lost while an agent mostly failed to answer.
Result = Literal["playing", "caught", "escaped", "spoiled", "left", "failed", "void"]
# Why a game is abandoned, where the cause is its player.
_GIVING_UP = ("left", "idle", "too_long", "removed")


@dataclass(frozen=True)
class Attempt:
    session: Session
    result: Result
    # It was begun after its day had ended.
    is_late: bool
    # The site let its player down on the day, which then neither breaks a streak nor adds to it.
    is_excused: bool

    @property
    def is_over(self) -> bool:
        return self.result not in ("playing", "failed")


@dataclass(frozen=True)
class Streak:
    current: int = 0
    best: int = 0


def attempts_of(visitor: str, day: date | None = None) -> dict[date, Attempt]:
    """At every day's case, or at one's, in whichever language."""
    games = _games_of(visitor, day)
    lost = games.filter(outcome="escaped")
    lost_fairly = set(counted(lost).values_list("pk", flat=True))
    troubled = games.filter(outcome__in=("left", "idle"), turns__kind="failure").only("pk")
    let_down = {game.pk for game in troubled.distinct() if is_unplayed(game.turns.all())}
    light = games.select_related("scenario_version__daily")
    by_day = defaultdict(list)
    for game in light.defer("settings", "scenario_version__content").order_by("created_at"):
        assert game.scenario_version is not None
        result = _result(game, is_fair_loss=game.pk in lost_fairly, is_let_down=game.pk in let_down)
        by_day[game.scenario_version.daily.date].append((game, result))
    return {each: _first(each, played) for each, played in by_day.items()}


def streak(attempts: Mapping[date, Attempt], today: date, past: Progress) -> Streak:
    """Days in a row on which the rogue was caught. A day that is still undecided breaks nothing."""
    current, best = past.streak, past.best_streak
    day = past.counted_through + days.DAY if past.counted_through else min(attempts, default=today)
    # Today is not over, and a day whose case was withdrawn could not be played.
    blameless = {today, *days.withdrawn_since(day)}
    while day <= today:
        attempt = attempts.get(day)
        on_time = attempt.result if attempt and not attempt.is_late else None
        if on_time == "caught":
            current += 1
        elif not (on_time == "playing" or (attempt.is_excused if attempt else day in blameless)):
            current = 0
        best, day = max(best, current), day + days.DAY
    return Streak(current, best)


@transaction.atomic
def begin(case: DailyCase, visitor: str, *, at: datetime, spoiled: bool) -> Session:
    """A running game of this day is resumed, since a second would give more questions."""
    # Two tabs take turns, even in two languages.
    DailyCase.objects.filter(date=case.date).select_for_update().first()
    if running := _games_of(visitor, case.date).sealed().last():
        return running
    attempt = attempts_of(visitor, case.date).get(case.date)
    if attempt and attempt.is_over and case.date == days.date_at(at):
        raise Refusal("played", _("You have had your attempt at today’s case."))
    return start_interrogation(case.version, visitor=visitor, spoiled=spoiled, at=at)


def at_stake_in(replay: Session, visitor: str) -> DailyCase | None:
    """The replay's case, if reading it would be free questions in an attempt that still counts."""
    if not (case := DailyCase.objects.filter(version__sessions=replay).first()):
        return None
    attempt = attempts_of(visitor, case.date).get(case.date)
    if attempt and attempt.result == "playing":
        return None if attempt.is_late else case
    is_open = case.date == days.today() and not (attempt and attempt.is_over)
    return case if is_open else None


def _games_of(visitor: str, day: date | None) -> SessionQuerySet:
    games = Session.objects.of_visitor(visitor).filter(origin=Origin.WEB)
    if day:
        return games.filter(scenario_version__daily__date=day)
    return games.filter(scenario_version__daily__isnull=False)


def _result(game: Session, *, is_fair_loss: bool, is_let_down: bool) -> Result:
    if game.status == Status.ABANDONED:
        return "left" if game.outcome in _GIVING_UP and not is_let_down else "failed"
    if not game.revealed_at:
        return "playing"
    if game.spoiled:
        return "spoiled"
    if game.outcome == "caught":
        return "caught"
    return "escaped" if is_fair_loss else "void"


def _first(day: date, played: Sequence[tuple[Session, Result]]) -> Attempt:
    """The first game that the site did not cut short."""
    game, result = next((each for each in played if each[1] != "failed"), played[-1])
    on_the_day = [result for game, result in played if days.date_at(game.created_at) == day]
    is_excused = bool(on_the_day) and set(on_the_day) <= {"failed", "void"}
    return Attempt(game, result, days.date_at(game.created_at) != day, is_excused)
