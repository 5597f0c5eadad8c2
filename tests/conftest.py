import gc
from pathlib import Path

import pytest
from asgiref.sync import SyncToAsync
from django.apps import apps
from django.conf import settings
from django.db import connections
from django.test import TransactionTestCase
from django.utils import translation

from tests import first_rows

pytest.register_assert_rewrite("tests.support", "games.testing.playing")

# Every module in tests/support may offer fixtures.
pytest_plugins = [
    f"tests.support.{module.stem}"
    for module in sorted(Path(__file__).with_name("support").glob("[a-z]*.py"))
]


# A test is marked by the fixtures that it uses. `slow` can also be given by hand.
MARKS = {
    "database": {"db", "transactional_db", "django_db_setup"},
    "slow": {"browser", "tiny_model_file", "production"},
}


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        used = {*item.fixturenames, "db" if item.get_closest_marker("django_db") else None}
        for mark, fixtures in MARKS.items():
            if used & fixtures:
                item.add_marker(mark)
    yield
    # Short files come last, so that no worker stands idle while another ends a long one.
    long = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in long)
    # What is loaded by now stays, so the collector need not keep going over it.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        put_back = first_rows.remember()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda test: put_back())
        yield
    # The async ORM leaves its thread connected, and PostgreSQL drops no database in use.
    SyncToAsync.single_thread_executor.submit(connections.close_all).result()


@pytest.fixture(autouse=True)
def _erasures_are_forgotten():
    """Their file is made to outlive a database, but it must not reach the next test's."""
    yield
    (settings.ROGUE_DATA_DIR / "erasures.txt").unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def _language_is_forgotten():
    """The test client leaves its last request's language active in this thread."""
    yield
    translation.deactivate()


@pytest.fixture(autouse=True)
def _models_are_known(monkeypatch):
    """A model's first reply is not streamed, and every test's model is new."""
    field = apps.get_model("providers.LanguageModel")._meta.get_field("omits_think_tag")
    monkeypatch.setattr(field, "get_default", lambda: False)
