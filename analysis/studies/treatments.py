"""What a condition gives to some seats only: a prompt's edits, and settings that name models."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from analysis.studies.design import Design, where
from analysis.studies.errors import Location, PlanError, unknown
from analysis.studies.game_study import study_of
from analysis.studies.plan import Condition, PlannedEdit
from games.rules.edits import Edit, Wording
from games.rules.game import Game
from games.setups import setups

if TYPE_CHECKING:
    from analysis.studies.dealing import Table

# Whom a setting may name, besides the plan's models.
MODELS, PEOPLE = "models", "people"


def treated(design: Design, condition: Condition, table: "Table") -> "Table":
    """The deal is the same with a treatment as without, so it comes after the seating."""
    study, dealt = study_of(design.plan.game), table.dealt
    for name, whom in by_seat(design, condition).items():
        seats = {seat for each in whom for seat in _seats_of(design, table, each)}
        dealt = study.give_only_to(seats, name, dealt)
    edits = tuple(_dealt(design, table, edit) for edit in design.plan.edits_in(condition))
    return replace(table, game=with_edits(table.game, edits), dealt=dealt)


def with_edits(game: Game, edits: tuple[Edit, ...]) -> Game:
    return type(game)(game.settings.model_copy(update={"edits": edits}), game.seed, game.turns)


def by_seat(design: Design, condition: Condition) -> dict[str, list[str]]:
    """The settings that name whom they are for, with those names."""
    return {
        name: [whom] if isinstance(whom, str) else whom
        for name, whom in design.plan.settings_in(condition).items()
        if name in study_of(design.plan.game).by_seat and not isinstance(whom, bool)
    }


def check_whom(design: Design, condition: Condition) -> None:
    plan, study = design.plan, study_of(design.plan.game)
    seated = {name for kind in design.kinds for name in plan.models_for(kind, condition)}
    for name, whom in by_seat(design, condition).items():
        for each in whom:
            if each == PEOPLE and not plan.people:
                raise PlanError(where(condition, name), "no person plays. Add a [people] table")
            if each not in (*seated, MODELS, PEOPLE):
                raise unknown(where(condition, name), "seated model", each, [*seated, MODELS])
    for location, edit in located_edits(design, condition).items():
        if edit.model and edit.model not in seated:
            raise unknown((*location, "model"), "seated model", edit.model, seated)
        if edit.seat not in ("", *design.kinds, *study.roles):
            known = [*design.kinds, *study.roles]
            raise unknown((*location, "seat"), "kind of seat for a model", edit.seat, known)


def located_edits(design: Design, condition: Condition) -> Mapping[Location, PlannedEdit]:
    """In the order of `Plan.edits_in`."""
    found: dict[Location, PlannedEdit] = {}
    found |= {("edits", at): edit for at, edit in enumerate(design.plan.edits)}
    inside = ("conditions", condition.levels[0], "edits")
    return found | {(*inside, at): edit for at, edit in enumerate(condition.edits)}


def _seats_of(design: Design, table: "Table", whom: str) -> list[str]:
    if whom == PEOPLE:
        players = setups()[table.game.name].seats_for_people(table.game)
        return [seat for seat in players if seat not in table.pools]
    return [s for s in table.pools if whom == MODELS or table.models[s] == design.models[whom]]


def _dealt(design: Design, table: "Table", edit: PlannedEdit) -> Edit:
    seats = _seats_of(design, table, edit.model or MODELS)
    if edit.seat:
        study = study_of(table.game.name)
        kinds = zip(study.kinds_of_seat, study.seats_by_kind(table.game, table.dealt), strict=True)
        named = {**dict(kinds), **study.seats_by_role(table.dealt)}[edit.seat]
        seats = [seat for seat in seats if seat in named]
    wording: dict[str, Any] = edit.model_dump(by_alias=True, include=set(Wording.model_fields))
    return Edit.model_validate(wording | {"seats": sorted(seats)})
