"""Keeps a masked move on its task until it is due, whether a person or a model made it."""

from dataclasses import asdict, replace
from datetime import timedelta
from typing import TYPE_CHECKING

from games.models import Session, Task
from games.rules import pacing
from games.rules.game import Game
from games.rules.requests import Request
from rogue_common import database_time

if TYPE_CHECKING:
    from games.record import Move


def applies(session: Session, request: Request) -> bool:
    return request.masked and session.has_live_players


def hold(session: Session, game: Game, task: Task, move: "Move") -> None:
    """Its task falls due when the move is to land, so both kinds land on a tick of the clock."""
    request, ready = game.open[task.key], (database_time.now() - task.opened_at).total_seconds()
    made = pacing.Made(request.seat, len((move.action or {}).get("text", "")), ready)
    chance = game.chance("pacing", task.key)
    seconds = pacing.lands_after(made, _earlier(session), request.seconds, chance)
    until = task.opened_at + timedelta(seconds=seconds)
    kept = asdict(replace(move, ready_seconds=round(ready, 1))) | {"until": until.isoformat()}
    unheld = Task.objects.filter(pk=task.pk, held__isnull=True)
    unheld.update(held=kept, due_at=until, attempts=0, stalls=0)


def _earlier(session: Session) -> list[pacing.Made] | None:
    """None for a lone player with no spectators, who has nobody to hide their pace from."""
    if not (session.timed or session.public):
        return None
    made = session.turns.exclude(ready_seconds=None).values_list("seat", "text", "ready_seconds")
    return [pacing.Made(seat, len(text), seconds or 0) for seat, text, seconds in made]
