"""How long a move took, for rules that show it to other seats."""

from games.models import Session, Task
from games.rules.requests import Action, Request
from providers.models import ModelCall
from rogue_common import database_time


def timed(session: Session, request: Request, action: Action, call_id: int | None = None) -> Action:
    """With people playing, it is the wait that the table saw, so a masked move stays masked.

    Models alone wait in line and are paused, which says nothing of them. Their call is timed.
    """
    if not request.wants_seconds:
        return action
    if session.has_live_players:
        opened = Task.objects.filter(session=session, key=request.key).values_list("opened_at")
        waits = [(database_time.now() - at).total_seconds() for (at,) in opened]
    else:
        calls = ModelCall.objects.filter(pk=call_id or 0).values_list("duration_ms")
        waits = [milliseconds / 1000 for (milliseconds,) in calls]
    return request.with_seconds(action, waits[0] if waits else None)
