"""Which case belongs to which day. A day runs from midnight UTC, for everyone."""

import logging
from datetime import UTC, date, datetime, time, timedelta

from django.conf import settings
from django.db import OperationalError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from games.models import DailyCase
from scenarios import generator
from scenarios.fresh import fresh_version

# From Monday to Sunday.
WEEK = (1, 2, 2, 3, 3, 4, 5)
DAY = timedelta(days=1)

logger = logging.getLogger(__name__)


def now() -> datetime:
    return timezone.now()


def date_at(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def today() -> date:
    return date_at(now())


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def seconds_left(day: date) -> float:
    return max(0, (start_of(day + DAY) - now()).total_seconds())


def level_on(day: date) -> int:
    return WEEK[day.weekday()]


def seed_of(day: date) -> str:
    """The source is public, so the seed comes from the site's secret key."""
    return salted_hmac("daily case", day.isoformat(), algorithm="sha256").hexdigest()


def case_on(day: date, language: str) -> DailyCase | None:
    """In this language if the day has it. Only today's case is ever made, on first being wanted."""
    stored = DailyCase.objects.filter(date=day)
    if day == today() and not stored.exists():
        try:
            _store(day)
        except OperationalError as error:
            # The home page must still open on a full disk. The next visitor tries again.
            logger.warning("Today's case was not stored: %s", error)
    return min(stored.on_show(), key=lambda each: each.language != language, default=None)


def withdrawn_since(first: date) -> set[date]:
    """The days whose case has been retired or hidden in every language."""
    stored = DailyCase.objects.filter(date__gte=first)
    return set(
        stored.exclude(date__in=stored.on_show().values("date")).values_list("date", flat=True)
    )


@transaction.atomic
def _store(day: date) -> None:
    """Every language at once, so that they stay one case whatever changes later."""
    # The site's own language first: it is the one for a visitor whose language has no case.
    for language in sorted(generator.languages(), key=lambda code: code != settings.LANGUAGE_CODE):
        version = fresh_version(level_on(day), language, seed_of(day))
        DailyCase.objects.get_or_create(date=day, language=language, defaults={"version": version})
