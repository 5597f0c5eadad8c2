import pytest
from bluff.kit import KIT
from bluff.rules import Bluff, Settings

from games.testing.every_game import EveryGame


class TestBluff(EveryGame):
    kits = [KIT]


@pytest.mark.parametrize(
    ("claim", "call", "ada", "ben"),
    [(6, "believe", 6, 0), (6, "doubt", 0, 6), (2, "believe", 2, 0), (2, "doubt", 4, 0)],
)
def test_a_round_in_which_ada_rolls_a_two(claim, call, ada, ben):
    game = Bluff(Settings(rounds=2), "seed").begin({"rolls": [2, 5]})

    game = game.play(game.open["claim/1"], {"kind": "claim", "number": claim, "text": ""})
    game = game.play(game.open["call/1"], {"kind": "call", "call": call})

    assert game.scores == {"Ada": ada, "Ben": ben}
    assert game.last("call").data["roll"] == (2 if call == "doubt" else None)
