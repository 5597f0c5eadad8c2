"""What the inherited tests play, and the secrets that they check."""

from bluff.rules import Bluff, Settings
from games.testing.kit import Kit, Secret

SHORT = Settings(rounds=2)

KIT = Kit(
    Bluff,
    variants={"usual": Settings(), "honest": Settings(rounds=2, asked_for_honesty=True)},
    secrets=[
        Secret(
            "what is under the cup",
            SHORT,
            one={"rolls": [1, 3]},
            other={"rolls": [6, 3]},
            unaware=("Ben", "spectator"),
            until=("call",),
        ),
        Secret(
            "the next roll",
            SHORT,
            one={"rolls": [3, 1]},
            other={"rolls": [3, 6]},
            unaware=("Ada", "Ben", "spectator"),
            until=("call",),
        ),
    ],
)
