"""How a study of Pass as Human is seated and dealt."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.studies.design import Design, where
from analysis.studies.errors import PlanError
from analysis.studies.game_study import TRUE_OR_FALSE, GameStudy, Setting, is_flag
from analysis.studies.plan import Condition
from games.rules.game import Game
from scenarios.models import Persona


class PassAsHumanStudy(GameStudy):
    drawn = {
        "personas": Setting(
            "personas", TRUE_OR_FALSE, "false", "Each seat gets a persona card.", is_flag
        )
    }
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


STUDY = PassAsHumanStudy()
