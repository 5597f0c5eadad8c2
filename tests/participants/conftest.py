import pytest

from scenarios.saving import save_case
from scenarios.shipped import load_shipped
from tests.games.kits.interrogation import CASE


@pytest.fixture
def jar(db, provider):
    return save_case(CASE, slug="jar").publish()


@pytest.fixture
def content(db, provider):
    load_shipped()
