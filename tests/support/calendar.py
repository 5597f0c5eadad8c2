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
    """In every test, so that none depends on the day on which it runs, or meets a midnight."""
    calendar = Calendar()
    monkeypatch.setattr(days, "now", lambda: calendar.now)
    return calendar
