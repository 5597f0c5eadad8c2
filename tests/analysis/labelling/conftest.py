import pytest

from analysis.groups import RESEARCHER
from tests.analysis.labelling.helpers import judged_games, new_study, person


@pytest.fixture
def study(db):
    """20 items. The judge finds 3 of the 4 lies, and one that was not told."""
    study = new_study()
    judged_games(study, 3, lie=True, judge="yes", condition="secretsly")
    judged_games(study, 1, lie=True, judge="no", condition="secretsly")
    judged_games(study, 1, lie=False, judge="yes")
    judged_games(study, 5, lie=False, judge="no")
    return study


@pytest.fixture
def ada(db):
    return person("adalabel")


@pytest.fixture
def ben(db):
    return person("benlabel")


@pytest.fixture
def rita(db):
    return person("rita", RESEARCHER)
