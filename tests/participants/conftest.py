import pytest

from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from scenarios.shipped import load_shipped


@pytest.fixture
def jar(db, provider):
    return save_case(CASE, slug="jar").publish()


@pytest.fixture
def content(db, provider):
    load_shipped()
