"""The tests that every game inherits, and what a game hands to them."""

import pytest

# pytest explains a failed assertion only in the modules that it is told of.
pytest.register_assert_rewrite("games.testing.every_game")
