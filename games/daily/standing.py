"""Where a player stands with the daily case, arranged for the pages."""

import math
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.http import HttpRequest
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import get_language, gettext, ngettext

from games.daily import days
from games.daily.attempts import Attempt, Streak, attempts_of, streak
from games.models import DailyCase, Progress
from games.visitors import VISITOR


@dataclass(frozen=True)
class Weekday:
    date: date
    level: int
    attempt: Attempt | None
    has_case: bool


class Standing:
    """One day, by default today, as this browser sees it."""

    def __init__(self, request: HttpRequest, day: date | None = None) -> None:
        self.request, self.today = request, days.today()
        self.day = day or self.today
        self.is_today = self.day == self.today

    @cached_property
    def case(self) -> DailyCase | None:
        return days.case_on(self.day, get_language())

    @cached_property
    def attempts(self) -> dict[date, Attempt]:
        return attempts_of(self.request.session.get(VISITOR, ""))

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts.get(self.day)

    @cached_property
    def streak(self) -> Streak:
        return streak(self.attempts, self.today, Progress.of(self.request.session.get(VISITOR, "")))

    @cached_property
    def week(self) -> list[Weekday]:
        monday = self.day - self.day.weekday() * days.DAY
        dates = [monday + number * days.DAY for number in range(len(days.WEEK))]
        shown = DailyCase.objects.on_show().filter(date__in=dates, date__lte=self.today)
        stored = {self.today, *shown.values_list("date", flat=True)}
        return [
            Weekday(each, days.level_on(each), self.attempts.get(each), each in stored)
            for each in dates
        ]

    @property
    def has_newer_case(self) -> bool:
        return not self.is_today and self.today not in self.attempts

    @cached_property
    def seconds_left(self) -> int:
        return math.ceil(days.seconds_left(self.today))

    @property
    def time_left(self) -> str:
        minutes, seconds = divmod(self.seconds_left, 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"

    @cached_property
    def to_share(self) -> str:
        """It names no agent, question or answer, and its link leads to the case, not the game."""
        attempt = self.attempt
        if not (self.case and attempt and attempt.result in ("caught", "escaped")):
            return ""
        assert attempt.session.scenario_version is not None
        budget = 2 * attempt.session.scenario_version.case.question_budget
        used = attempt.session.turns.filter(kind="answer").count()
        values = {"date": date_format(self.day, "j M Y"), "level": self.case.level}
        result = (
            ngettext("Caught it with %(n)d question", "Caught it with %(n)d questions", used)
            if attempt.result == "caught"
            else ngettext("Fooled after %(n)d question", "Fooled after %(n)d questions", used)
        )
        lines = [
            gettext("Rogue · %(date)s · level %(level)d") % values,
            "●" * used + "○" * (budget - used),
            result % {"n": used},
        ]
        if attempt.is_late:
            lines.append(gettext("Played late"))
        elif self.is_today and self.streak.current:
            run = self.streak.current
            lines.append(
                ngettext("Streak: %(days)s day", "Streak: %(days)s days", run) % {"days": run}
            )
        link = self.request.build_absolute_uri(reverse("daily", args=[self.day]))
        return "\n".join([*lines, link])
