"""How a study of Castaways is seated and dealt."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.studies.game_study import GameStudy, Setting
from games.rules.game import Game
from rogue_games.castaways.settings import FEWEST, MOST
from scenarios.models import Character


class CastawaysStudy(GameStudy):
    kinds_of_seat = ("player", "castaways")
    persons_kind = "player"
    drawn = {
        "castaways": Setting(
            "castaways",
            f"{FEWEST} to {MOST}",
            "6",
            "How many, with the player.",
            accepts=lambda value: type(value) is int and FEWEST <= value <= MOST,
            expected=f"a whole number from {FEWEST} to {MOST}",
        )
    }
    fitted = ("check_hearing",)
    material = Character

    def seats_by_kind(self, game: Game, dealt: Mapping[str, Any]) -> Sequence[Sequence[str]]:
        player, *others = game.seats()
        return [[player], others]


STUDY = CastawaysStudy()
