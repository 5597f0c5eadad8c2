import pytest
from bluff.kit import KIT
from bluff.rules import Bluff, Settings

import rogue
from games.testing.every_game import EveryGame


class TestBluff(EveryGame):
    kits = [KIT]


def test_it_is_played_in_a_notebook():
    game = rogue.make("bluff", seed=1, rounds=2)

    while game.requests:
        game.step(game.requests[0], '{"number": 6, "text": "A six.", "call": "believe"}')

    assert game.result and not any(turn.fallback for turn in game.turns)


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
