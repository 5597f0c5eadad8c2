import pytest

from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case


@pytest.fixture
def jar(transactional_db):
    """The published version of a small case."""
    return save_case(CASE, slug="jar").publish()


@pytest.fixture
def player(provider, jar, seats):
    """A program in the interrogator's seat."""
    return seats.as_program(game="interrogation", scenario="jar")
