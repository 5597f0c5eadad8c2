import pytest

from providers import fallbacks, switches
from providers.models import Caps, Endpoint


@pytest.fixture
def set_caps(transactional_db):
    """Changes the caps as the admin does. Call it from a thread that may use the database."""

    def set_caps(**changes):
        caps = Caps.objects.first() or Caps()
        vars(caps).update(changes)
        caps.save()
        switches.forget()

    return set_caps


@pytest.fixture
def hosted(monkeypatch):
    """The scripted provider is taken to be on another machine."""
    monkeypatch.setattr(Endpoint, "is_hosted", True)


@pytest.fixture(autouse=True)
def _switches_are_forgotten():
    """What a process remembers would outlive the test's database."""
    yield
    switches.forget()
    fallbacks._failed_at.clear()
