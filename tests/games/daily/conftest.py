import pytest

from tests.games.daily.players import Player


@pytest.fixture
def ana(db, provider):
    return Player()
