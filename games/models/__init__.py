from games.models.daily import DailyCase, Progress
from games.models.lobby import Guest, Lobby
from games.models.seat import Holder, Seat
from games.models.series import Series, SeriesGame, SeriesPlayer
from games.models.session import Origin, Session, Status
from games.models.task import Task
from games.models.turn import Turn, Verdict

__all__ = [
    "DailyCase",
    "Guest",
    "Holder",
    "Lobby",
    "Origin",
    "Progress",
    "Seat",
    "Series",
    "SeriesGame",
    "SeriesPlayer",
    "Session",
    "Status",
    "Task",
    "Turn",
    "Verdict",
]
