import os

import pytest

from scenarios.shipped import load_shipped
from tests.support.filling import fill_any_form

# Workers exist on PostgreSQL only.
collect_ignore = [] if os.environ.get("TEST_DATABASE_URL") else ["test_workers.py"]


@pytest.fixture
def content(db):
    load_shipped()


@pytest.fixture
def endpoint(provider, transactional_db):
    """The scripted provider, ready to play any game."""
    provider.respond = fill_any_form
    return provider
