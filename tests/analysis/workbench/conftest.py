import pytest

from analysis.groups import RESEARCHER
from tests.analysis.workbench.reading import staff


@pytest.fixture
def researcher(db):
    return staff(RESEARCHER)
