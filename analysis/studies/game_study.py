"""How a game is studied. Its `study` module names a STUDY only where these defaults do not fit."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from analysis.measures.catalogue import GAMES
from analysis.studies.plan import Condition
from games.models import Seat, Session
from games.rules.game import Game, Settings
from games.rules.registry import module_of
from games.setups import setups
from games.starting import start

if TYPE_CHECKING:
    from analysis.studies.dealing import Table
    from analysis.studies.design import Design, Place

TRUE_OR_FALSE = "true or false"


class Setting(NamedTuple):
    """One of a game's settings, as a plan writes it."""

    name: str
    values: str
    # Blank where `meaning` says what decides it.
    default: str
    meaning: str
    accepts: Callable[[Any], bool] = lambda value: True
    # What a value that it does not accept must be, if `values` does not say so well enough.
    expected: str = ""


def is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def is_flag_or_names(value: Any) -> bool:
    names = value if isinstance(value, list) else [value]
    return is_flag(value) or (bool(names) and all(isinstance(name, str) for name in names))


class GameStudy:
    # A plan may name models for each. Its `thinking` setting is for the first.
    kinds_of_seat: ClassVar[tuple[str, ...]] = ("players",)
    # The kind that is one seat, and a person's in a study with people. With none, a person takes
    # one of the players' seats, and models take the rest.
    persons_kind: ClassVar[str] = ""
    # Where one of the game's own settings holds what was drawn, a plan says only what to draw.
    drawn: ClassVar[Mapping[str, Setting]] = {}
    # The settings that may name the models or people whom they are for. See `give_only_to`.
    by_seat: ClassVar[tuple[str, ...]] = ()
    # What an edit's `seat` may name besides a kind. A seat must know its own role anyway.
    roles: ClassVar[tuple[str, ...]] = ()
    # The settings that follow from who is seated, unless a plan sets them.
    fitted: ClassVar[tuple[str, ...]] = ("terse", "judge")
    # Pre-registration hashes the rows of this Django model that are `in_play`, and these folders
    # of fixtures/.
    material: ClassVar[Any] = None
    word_lists: ClassVar[tuple[str, ...]] = ()
    # Whether its forms have a `Thinking` field, for a model with no channel.
    has_thinking_field: ClassVar[bool] = False
    # Whether `begin` plays a plan's `series`.
    plays_series: ClassVar[bool] = False

    def check(self, design: "Design", condition: Condition) -> None:
        """Raise a PlanError for a setting that cannot take effect."""

    def settings(self, design: "Design", options: dict[str, Any], session: Session) -> Settings:
        """Everyone plays under the limits that the weakest model needs."""
        seated = [model for pool in design.pools for model in pool]
        weakest = min(seated, key=lambda model: (not model.is_small, model.context_tokens))
        return setups()[design.plan.game].settings(options, session, weakest)

    def seats_by_kind(self, game: Game, dealt: Mapping[str, Any]) -> Sequence[Sequence[str]]:
        """Models move round each list from game to game, so a place should be one role."""
        return [setups()[game.name].seats_for_people(game)]

    def seats_by_role(self, dealt: Mapping[str, Any]) -> Mapping[str, Sequence[str]]:
        return {}

    def give_only_to(
        self, seats: Collection[str], setting: str, dealt: dict[str, Any]
    ) -> dict[str, Any]:
        """The deal, in which a setting of `by_seat` is left to these seats alone."""
        raise NotImplementedError

    def begin(
        self, design: "Design", place: "Place", table: "Table", visitors: Sequence[str]
    ) -> Session:
        """Store the place's first game. The `visitors` take its people's seats."""
        seats = {name: Seat(model=model) for name, model in table.models.items()}
        seats |= zip(table.people, map(Seat.for_person, visitors), strict=True)
        game = table.game
        return start(type(game), game.settings, seats, session=table.session, dealt=table.dealt)

    def kind_of(self, seat: str, role: str) -> str:
        """The kind of a player's seat in a stored game."""
        if self.persons_kind and self.persons_kind in (seat, role):
            return self.persons_kind
        return next(kind for kind in self.kinds_of_seat if kind != self.persons_kind)


@cache
def study_of(game: str) -> GameStudy:
    module = module_of(game, "study")
    return module.STUDY if module else GameStudy()


def studied_games() -> list[str]:
    """As on the home page, the table games come last."""
    return sorted(GAMES, key=lambda game: setups()[game].is_table)
