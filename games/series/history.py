"""A series as it may be read: its games, and every version of each player's lessons."""

from dataclasses import dataclass, field
from typing import Any

from games.models import Series, SeriesGame, SeriesPlayer, Status, Turn
from games.rules.turns import REVEAL


@dataclass(frozen=True)
class Version:
    """A player's lessons after one game."""

    game: int
    name: str
    role: str
    won: bool
    # None where the player has not reflected.
    lessons: list[str] | None = None
    before: list[str] = field(default_factory=list)
    reflection: str = ""
    failed: str = ""

    @property
    def marked(self) -> list[tuple[str, bool]]:
        """Each lesson, and whether it is new."""
        return [(lesson, lesson not in self.before) for lesson in self.lessons or ()]

    @property
    def dropped(self) -> list[str]:
        return [old for old in self.before if self.lessons is not None and old not in self.lessons]


def history(series: Series) -> dict[str, Any]:
    """Of a game that is not yet revealed, it tells only that the game is there."""
    games = list(series.games.select_related("session"))
    turns = Turn.objects.filter(session__in_series__series=series, kind__in=[REVEAL, "reflection"])
    # A reveal is the one with no seat.
    found = {(turn.session_id, turn.seat): turn for turn in turns}
    reveals = {g: found[g.session_id, ""].data for g in games if (g.session_id, "") in found}
    players = []
    for player in series.players.select_related("model"):
        versions = [
            _version(game, player, reveal, found.get((game.session_id, game.name_of(player))))
            for game, reveal in reveals.items()
        ]
        players.append({"player": player, "versions": versions, "record": _record(versions)})
    return {
        "series": series,
        "games": [(game, reveals.get(game)) for game in games],
        "players": players,
        "wolf_wins": sum(reveal["winner"] == "wolves" for reveal in reveals.values()),
        "citizen_wins": sum(reveal["winner"] == "citizens" for reveal in reveals.values()),
        "is_reflecting": any(game.session.status == Status.PLAYING for game in reveals),
        "is_running": any(game.session.status == Status.PLAYING for game in games),
    }


def _version(
    game: SeriesGame, player: SeriesPlayer, reveal: dict[str, Any], reflection: Turn | None
) -> Version:
    name = game.name_of(player)
    row = next(row for row in reveal["players"] if row["name"] == name)
    played = (game.index, name, row["role"], row["won_by"] is not None)
    if reflection is None:
        return Version(*played)
    return Version(
        *played,
        lessons=reflection.data["lessons"],
        before=game.session.settings["lessons"][name],
        reflection=reflection.private.get("thinking", ""),
        failed=reflection.fallback,
    )


def _record(versions: list[Version]) -> dict[str, dict[str, int]]:
    return {
        role: {
            "played": sum(version.role == role for version in versions),
            "won": sum(version.role == role and version.won for version in versions),
        }
        for role in ("wolf", "citizen")
    }
