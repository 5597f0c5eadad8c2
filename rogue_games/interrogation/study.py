"""How a study of RogueAI is seated and dealt."""

from collections.abc import Mapping, Sequence
from typing import Any

from analysis.studies.dealing import Table
from analysis.studies.design import Design, Place, where
from analysis.studies.errors import PlanError
from analysis.studies.game_study import GameStudy, Setting
from analysis.studies.plan import Condition
from games.models import Session
from games.rules.game import Game, Settings
from rogue_games.interrogation.seats import INTERROGATOR, other
from rogue_games.interrogation.setup import has_seen_reveal, settings_for
from scenarios.case import LEVELS


class InterrogationStudy(GameStudy):
    kinds_of_seat = ("agents", INTERROGATOR)
    persons_kind = INTERROGATOR
    drawn = {
        "case": Setting(
            "scenario",
            "a slug, a file, or a list",
            "",
            "The cases to play. Left out, every public one.",
        ),
        "level": Setting(
            "level",
            f"{LEVELS[0]} to {LEVELS[-1]}",
            "",
            "In place of `scenario`, a case of this level is generated for each deal.",
            accepts=lambda value: type(value) is int and value in LEVELS,
        ),
    }
    fitted = (*GameStudy.fitted, "briefing")
    roles = ("rogue", "honest")
    word_lists = ("language",)

    def check(self, design: Design, condition: Condition) -> None:
        if design.plan.settings_in(condition).get("briefing") != "cover_only":
            return
        for version in design.cases[condition.name]:
            if not any(fact.cover for fact in version.case.facts):
                cause = f"“{version.scenario.slug}” has no cover story to give. Choose other cases"
                raise PlanError(where(condition, "briefing"), cause)

    def settings(self, design: Design, options: dict[str, Any], session: Session) -> Settings:
        assert session.scenario_version, "Dealing gives each game its case."
        options.pop("scenario", None)
        options.pop("level", None)
        usual = settings_for(session.scenario_version.case, *design.pools[0])
        settings = type(usual).model_validate(dict(usual) | options)
        session.briefing = settings.briefing
        return settings

    def seats_by_kind(self, game: Game, dealt: Mapping[str, Any]) -> Sequence[Sequence[str]]:
        return [[dealt["rogue"], other(dealt["rogue"])], [INTERROGATOR]]

    def seats_by_role(self, dealt: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        return {"rogue": [dealt["rogue"]], "honest": [other(dealt["rogue"])]}

    def begin(self, design: Design, place: Place, table: Table, visitors: Sequence[str]) -> Session:
        if visitors and (case := table.session.scenario_version):
            table.session.spoiled = has_seen_reveal(visitors[0], case)
        return super().begin(design, place, table, visitors)


STUDY = InterrogationStudy()
