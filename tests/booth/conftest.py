import pytest
from django.core.cache import cache

from moderation import screen
from rogue_games.interrogation.kit import CASE
from scenarios.saving import save_case
from tests.browser.room import in_role


@pytest.fixture
def case(transactional_db, provider):
    provider.respond = in_role
    scenario = save_case(CASE, slug="jar")
    scenario.publish()
    return scenario


@pytest.fixture(autouse=True)
def _nothing_is_cached():
    cache.clear()
    yield
    screen.forget()
