import pytest

from games.rules import pacing


@pytest.fixture(autouse=True)
def instant_typists(monkeypatch):
    """Masked moves are still held, but land on the next tick. Override it for the real pace."""
    monkeypatch.setattr(pacing, "READING_SECONDS", (0, 0))
    monkeypatch.setattr(pacing, "CHARACTERS_A_SECOND", (1000, 1000))
    monkeypatch.setattr(pacing, "FIRST_MOVE_FACTOR", (1, 1))
    monkeypatch.setattr(pacing, "FOLLOWING_FACTOR", (0, 0))
