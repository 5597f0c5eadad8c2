"""The one rule for which games count, in reports, playtests, leaderboards and public counters."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby, takewhile
from operator import attrgetter
from typing import TYPE_CHECKING, Protocol, TypeVar

from games.models import Turn
from games.rules.turns import REVEAL

if TYPE_CHECKING:
    from games.models.session import SessionQuerySet

SPOILED = "its person had already seen the case's answer"
UNPLAYED = "too few of its seats really played"


class Stored(Protocol):
    """What the rule reads of a turn."""

    @property
    def key(self) -> str: ...
    @property
    def kind(self) -> str: ...
    @property
    def seat(self) -> str: ...
    @property
    def fallback(self) -> str: ...


T = TypeVar("T", bound=Stored)


def why_left_out(turns: Iterable[Stored], *, spoiled: bool) -> str:
    """For a game that reached its reveal. It is "" if the game counts."""
    return SPOILED if spoiled else UNPLAYED if is_unplayed(turns) else ""


def counted(sessions: "SessionQuerySet") -> "SessionQuerySet":
    """Those that count. Only the games in which a move failed have to be read."""
    revealed = sessions.filter(spoiled=False).exclude(revealed_at=None)
    troubled = Turn.objects.filter(session__in=revealed).exclude(fallback="").values("session")
    turns = (
        Turn.objects.filter(session__in=troubled)
        .order_by("session_id", "position")
        .values_list("session", "key", "kind", "seat", "fallback", named=True)
    )
    games = groupby(turns.iterator(), attrgetter("session"))
    return revealed.exclude(pk__in=[pk for pk, own in games if is_unplayed(own)])


def is_unplayed(turns: Iterable[Stored]) -> bool:
    """A third or more of the seats did not really play. So RogueAI needs all three of its seats."""
    seats = _moves_by_seat(turns).values()
    absent = sum(map(_is_absent, seats))
    return absent > 0 and 3 * absent >= len(seats)


def absences(turns: Iterable[T]) -> dict[str, list[T]]:
    """The failed moves of each seat that did not really play. Such a seat has no result."""
    return {
        seat: [move for move in moves if move.fallback]
        for seat, moves in _moves_by_seat(turns).items()
        if _is_absent(moves)
    }


def _is_absent(moves: list[T]) -> bool:
    return 2 * sum(bool(move.fallback) for move in moves) > len(moves)


def _moves_by_seat(turns: Iterable[T]) -> dict[str, list[T]]:
    """What players were asked for before the reveal. The engine numbers the turns that it adds."""
    found = defaultdict(list)
    for turn in takewhile(lambda turn: turn.kind != REVEAL, turns):
        if turn.seat and turn.seat.lower() != "judge" and not turn.key.startswith("#"):
            found[turn.seat].append(turn)
    return found
