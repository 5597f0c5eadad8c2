"""The daily case's clock, set by hand. Nothing else on the site reads it."""

from datetime import UTC, datetime, timedelta

import pytest

from games.daily import days

MONDAY = datetime(2026, 3, 2, 12, tzinfo=UTC)


class Calendar:
    now = MONDAY

    def go_on(self, **time):
        self.now += timedelta(**time)


@pytest.fixture(autouse=True)
def calendar(monkeypatch):
    """In every test, so that none meets a midnight, or another case than on its last run."""
    calendar = Calendar()
    monkeypatch.setattr(days, "now", lambda: calendar.now)
    monkeypatch.setattr(days, "seed_of", str)
    return calendar
