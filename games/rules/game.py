"""What a game must say about itself, and what it gets for free."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from games.rules.edits import Edit
from games.rules.fields import Actor
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Request
from games.rules.results import SeatResult
from games.rules.turns import DEAL, SPECTATOR, THINKING, THINKING_SOURCE, Seen, Turn, is_revealed


class Settings(BaseModel):
    """A game's conditions and material. They may hold secrets: only Turns reach a seat."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    language: str = "en"
    """The language of the prompts, and of the talk."""
    # A study's. No dump holds them, since rules copy their settings into turns that all may see.
    edits: SkipJsonSchema[tuple[Edit, ...]] = Field(default=(), exclude=True)

    def stored(self) -> dict[str, Any]:
        edits = {"edits": [edit.stored() for edit in self.edits]} if self.edits else {}
        return self.model_dump(mode="json") | edits


class TableSettings(Settings):
    """Those of a game whose turns keep what its models thought."""

    thinking: bool | None = None
    """Whether the players think before each move. Left out, as the game and the model have it."""


@dataclass(frozen=True)
class Verdict:
    """One seat's final judgement of another."""

    seat: str
    accused: str
    correct: bool | None = None
    confidence: int | None = None
    reason: str = ""


@dataclass(frozen=True)
class Result:
    outcome: str
    roles: dict[str, str] = field(default_factory=dict)
    verdicts: Sequence[Verdict] = ()


S = TypeVar("S", bound=Settings)


class Game(ABC, Generic[S]):
    """One moment of a game. It never changes, so what is derived from it may be cached."""

    name: ClassVar[str]
    settings_type: ClassVar[type[Settings]]
    # What players call a game that has no Setup to name it.
    title: ClassVar[str] = ""
    # Kinds of Turn that are read aloud.
    spoken: ClassVar[frozenset[str]] = frozenset()
    # For each kind of action that is talk, the field where a model may speak for itself alone.
    talk: ClassVar[Mapping[str, str]] = {}
    # Kinds of Turn that a prompt may lose, oldest first, when it outgrows a model's context.
    forgettable: ClassVar[frozenset[str]] = frozenset()
    # Kinds of Turn said out of the game, where a model that names itself unblinds nothing.
    out_of_game: ClassVar[frozenset[str]] = frozenset()
    # Kinds of action that say who wins. With people playing, no fallback stands in for a model's.
    decisive: ClassVar[frozenset[str]] = frozenset()
    # Who holds each seat is the game's secret, so nobody is told that a model has stalled.
    hides_holders: ClassVar[bool] = False
    # A game that runs longer than this is abandoned, which ends any loop.
    most_turns: ClassVar[int] = 2000

    def __init__(self, settings: S, seed: str, turns: Sequence[Turn] = ()) -> None:
        self.settings = settings
        self.seed = seed
        self.turns = tuple(turns)

    # What each game writes.

    @abstractmethod
    def seats(self) -> Sequence[str]:
        """Every seat's name, from the settings alone."""

    @abstractmethod
    def deal(self) -> dict[str, Any]:
        """The game's secrets, kept as a first Turn that nobody sees."""

    @abstractmethod
    def follow(self) -> Sequence[Turn]:
        """What now happens unasked: an announcement, a tally, the reveal. Called until empty."""

    @abstractmethod
    def requests(self) -> Sequence[Request]:
        """What the game waits for; settled keys are dropped for you. With none, it is over."""

    @abstractmethod
    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        """The one or more Turns that an action, or a request's fallback, comes to."""

    @abstractmethod
    def result(self) -> Result:
        """Asked once, at the reveal."""

    def check(self, request: Request, action: Action) -> None:
        """Raise a Refusal if the action fills its form and is still not allowed."""

    def explain(self, seat: str, raw: Action) -> None:
        """Raise a Refusal that says more than "not now", before a person's action is read."""

    def upcoming(self) -> Sequence[Request]:
        """Requests soon to come, whose prompts a local model can read while people do."""
        return ()

    @staticmethod
    def result_for(seen: Sequence[Seen], viewer: str) -> SeatResult | None:
        """How the game ended for a seat or a spectator, or None while that is open.

        It has only that viewer's turns, which may have been stored by an earlier release.
        """
        return None

    def speakers(self) -> Mapping[str, Sequence[str]]:
        """By seat, the names that a model might put before its lines, in any language."""
        return {seat: (seat,) for seat in self.seats()}

    def voice_of(self, seat: str) -> int:
        return self.seats().index(seat)

    # What each game may lean on.

    @property
    def dealt(self) -> dict[str, Any]:
        return self.turns[0].data

    @property
    def everyone(self) -> tuple[str, ...]:
        return (*self.seats(), SPECTATOR)

    @property
    def revealed(self) -> bool:
        return is_revealed(self.turns)

    def all(self, *kinds: str, seat: str | None = None) -> list[Turn]:
        return [turn for turn in self.turns if turn.kind in kinds and seat in (None, turn.seat)]

    def last(self, *kinds: str, seat: str | None = None) -> Turn | None:
        turns = reversed(self.turns)
        return next((t for t in turns if t.kind in kinds and seat in (None, t.seat)), None)

    def chance(self, *name: object) -> Random:
        """A random stream of its own for each name, so that one draw says nothing of another."""
        return Random("/".join(map(str, (self.seed, *name))))

    # How the engine plays it.

    @cached_property
    def open(self) -> dict[str, Request]:
        settled = {turn.key for turn in self.turns}
        return {request.key: request for request in self.requests() if request.key not in settled}

    @property
    def awaited(self) -> dict[str, Request]:
        return {key: request for key, request in self.open.items() if not request.optional}

    @property
    def over(self) -> bool:
        return not self.awaited

    def is_decisive(self, request: Request) -> bool:
        return any(form.kind in self.decisive for form in request.forms)

    def begin(self, dealt: dict[str, Any] | None = None) -> Self:
        return self.after([Turn(DEAL, data=self.deal() if dealt is None else dealt, key=DEAL)])

    def request_for(self, seat: str, raw: Action, key: str | None = None) -> Request:
        """The open request that a person's action answers."""
        self.explain(seat, raw)
        for request in self.open.values():
            if request.seat == seat and key in (None, request.key) and request.form(raw["kind"]):
                return request
        raise Refusal("out_of_turn", _("You cannot do that now."))

    def read(self, request: Request, raw: Action, actor: Actor) -> Action:
        form = request.form(raw.get("kind"))
        if form is None:
            kinds = ", ".join(form.kind for form in request.forms)
            raise Refusal("invalid", _("“kind” must be one of: %(kinds)s."), kinds=kinds)
        action = form.fill(raw, actor)
        self.check(request, action)
        return action

    def play(self, request: Request, action: Action, fallback: str = "") -> Self:
        first, *rest = self.resolve(request, action)
        thought = {key: action[key] for key in (THINKING, THINKING_SOURCE) if action.get(key)}
        first = replace(first, key=request.key, fallback=fallback, private=first.private | thought)
        return self.after([first, *rest])

    def after(self, turns: Sequence[Turn]) -> Self:
        """The game with these turns added, and all that follows from them unasked."""
        game = self
        while turns:
            if len(game.turns) > 2 * self.most_turns:
                raise RuntimeError(f"{self.name}: follow() never comes to rest.")
            keyed = (
                turn if turn.key else replace(turn, key=f"#{position}")
                for position, turn in enumerate(turns, len(game.turns))
            )
            game = type(self)(self.settings, self.seed, (*game.turns, *keyed))
            turns = game.follow()
        return game
