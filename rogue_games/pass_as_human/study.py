"""How a study of Pass as Human is seated and dealt."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from analysis.studies.design import Design, where
from analysis.studies.errors import PlanError
from analysis.studies.game_study import GameStudy, Setting, is_flag_or_names
from analysis.studies.plan import Condition
from games.rules.game import Game
from scenarios.models import Persona


class PassAsHumanStudy(GameStudy):
    drawn = {
        "personas": Setting(
            "personas",
            'true, false, "models", "people" or models\' names',
            "false",
            "Who gets a persona card.",
            is_flag_or_names,
        )
    }
    by_seat = ("personas",)
    fitted = (*GameStudy.fitted, "pacing")
    material = Persona
    has_thinking_field = True

    def check(self, design: Design, condition: Condition) -> None:
        if design.plan.settings_in(condition).get("pacing") == "masked" and not design.plan.people:
            cause = "models alone are never held back. Add a [people] table"
            raise PlanError(where(condition, "pacing"), cause)

    def seats_by_kind(self, game: Game, dealt: Mapping[str, Any]) -> Sequence[Sequence[str]]:
        """In the order in which they first speak."""
        return [dealt["orders"][0]]

    def give_only_to(
        self, seats: Collection[str], setting: str, dealt: dict[str, Any]
    ) -> dict[str, Any]:
        return dealt | {
            "personas": {s: card for s, card in dealt["personas"].items() if s in seats}
        }


STUDY = PassAsHumanStudy()
