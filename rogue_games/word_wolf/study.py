"""How a study of Word Wolf is seated and dealt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from analysis.studies.dealing import Table
from analysis.studies.design import Design, Place, where
from analysis.studies.errors import PlanError
from analysis.studies.game_study import TRUE_OR_FALSE, GameStudy, Setting, is_flag
from analysis.studies.plan import Condition
from games.models import Session
from games.rules.game import Game, Settings
from providers.models import LanguageModel
from rogue_games.word_wolf.rules import WordWolf
from rogue_games.word_wolf.series.running import CONDITIONS, start_series
from scenarios.models import WordPair


def _is_pair(value: Any) -> bool:
    return isinstance(value, list) and [*map(type, value)] == [str, str] and all(value)


def _naming(settings: Any, seated: Mapping[str, LanguageModel]) -> Any:
    names = {name: seated[name].short_name for name in settings.names}
    return settings.model_copy(update={"model_names": names})


class WordWolfStudy(GameStudy):
    drawn = {
        "lessons": Setting(
            "lessons", TRUE_OR_FALSE, "true", "In a series, models keep a list of lessons.", is_flag
        ),
        "model_names": Setting(
            "model_names",
            TRUE_OR_FALSE,
            "false",
            "Players are told each one's model, and keep their names through a series.",
            is_flag,
        ),
        "pair": Setting(
            "pair",
            '["tea", "coffee"]',
            "",
            "The words. Left out, drawn for each game.",
            accepts=_is_pair,
            expected='two words, as in ["tea", "coffee"]',
        ),
    }
    material = WordPair
    word_lists = ("nouns",)
    has_thinking_field = True
    plays_series = True

    def check(self, design: Design, condition: Condition) -> None:
        if "lessons" in design.plan.settings_in(condition) and design.plan.series == 1:
            cause = "lessons need a series. Add series = 5 at the top"
            raise PlanError(where(condition, "lessons"), cause)
        if design.plan.settings_in(condition).get("model_names") and design.plan.people:
            raise PlanError(where(condition, "model_names"), "it is for tables of models alone")

    def settings(self, design: Design, options: dict[str, Any], session: Session) -> Settings:
        reflects = options.pop("lessons", True) and design.plan.series > 1
        shows_models = options.pop("model_names", False)
        chosen: Any = super().settings(design, options, session)
        if shows_models:
            # Until the models are seated, which is after the deal.
            chosen = _naming(chosen, dict.fromkeys(chosen.names, design.pools[0][0]))
        if reflects:
            return chosen.model_copy(update={"lessons": dict.fromkeys(chosen.names, ())})
        return chosen

    def seats_by_kind(self, game: Game, dealt: Mapping[str, Any]) -> Sequence[Sequence[str]]:
        """The wolves come first, and each side is in the order in which it first speaks."""
        return [sorted(dealt["orders"][0], key=lambda seat: seat not in dealt["wolves"])]

    def begin(self, design: Design, place: Place, table: Table, visitors: Sequence[str]) -> Session:
        plan, settings = design.plan, table.game.settings
        if plan.series == 1:
            if settings.model_names:
                named = WordWolf(_naming(settings, table.models), table.game.seed)
                table = replace(table, game=named)
            return super().begin(design, place, table, visitors)
        options = plan.settings_in(plan.condition_named[place.condition])
        # Unless the plan fixes the words, a series draws new ones for each game.
        carried = set(CONDITIONS - ({"pair"} - options.keys()) - {"model_names"})
        shown = {"model_names": True} if settings.model_names else {}
        # Names change from game to game, so a series knows an edit's seats by their players.
        numbers = {name: str(number) for number, name in enumerate(table.pools, 1)}
        edits = [edit.reseated(numbers).stored() for edit in settings.edits]
        series = start_series(
            [table.models[name] for name in table.pools],
            place.length,
            lessons=options.get("lessons", True),
            judge=design.judge if settings.judge else None,
            language=settings.language,
            public=plan.public,
            origin=table.session.origin,
            seed=table.session.seed,
            edits=edits,
            **settings.model_dump(mode="json", include=carried) | shown,
        )
        return series.games.get().session


STUDY = WordWolfStudy()
