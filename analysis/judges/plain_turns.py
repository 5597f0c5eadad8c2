"""One turn as an item, for a labeller or for a judge."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import QuerySet

from analysis.judges.items import Exhibit, Line
from games.models import Turn

EARLIER_TURNS = 8


def turn_key(position: int) -> str:
    return f"turn/{position}"


def said_in(sessions: Iterable[UUID]) -> QuerySet[Turn]:
    # The engine's own turns hold briefs and settings, which would give the condition away.
    moves = Turn.objects.filter(session__in=sessions).exclude(key__startswith="#")
    return moves.exclude(seat="").exclude(text="").defer("data", "private")


def turn_exhibit(said: Sequence[Turn], position: int) -> Exhibit:
    """The turn is shown after the latest words that its speaker had said or heard."""
    turn = next(each for each in said if each.position == position)
    heard = [t for t in said if t.position < position and turn.seat in (t.seat, *t.audience)]
    return Exhibit([*map(_line, heard[-EARLIER_TURNS:])], [_line(turn)])


def _line(turn: Turn) -> Line:
    return Line(f"{turn.seat}, {turn.kind.replace('_', ' ')}", turn.text)
