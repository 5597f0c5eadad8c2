import pytest

from moderation import screen
from moderation.models import Policy, Term
from providers.selection import default_model
from tests.games.conftest import jar  # noqa: F401


@pytest.fixture(autouse=True)
def _mild_terms(transactional_db):
    """Stand-ins, so that the tests need not swear."""
    Term.objects.create(text="grot*")
    Term.objects.create(text="drat", minors_only=True)
    yield
    screen.forget()


@pytest.fixture
def minors():
    Policy.objects.update_or_create(pk=1, defaults={"for_minors": True})


@pytest.fixture
def route(provider):
    """The provider moderates, and objects to anything “nasty”."""
    Policy.objects.update_or_create(pk=1, defaults={"endpoint": default_model().endpoint})
    provider.moderate = lambda text: ["hate"] if "nasty" in text else []
    return provider
