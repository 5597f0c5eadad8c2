"""A series as it may be read: its games, and every version of each player's lessons."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from games.counting import absences, why_left_out
from games.models import Series, SeriesGame, SeriesPlayer, Status, Turn
from games.rules.turns import REVEAL
from rogue_games.word_wolf.reveal import DECIDING


@dataclass(frozen=True)
class Version:
    """A player's lessons after one game."""

    game: int
    name: str
    role: str
    won: bool
    # Whether it goes on the player's record.
    counts: bool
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
    turns: dict[UUID, list[Turn]] = defaultdict(list)
    for turn in Turn.objects.filter(session__in_series__series=series):
        turns[turn.session_id].append(turn)
    reveals = {g: turn.data for g in games for turn in turns[g.session_id] if turn.kind == REVEAL}
    scored = [game for game in reveals if _is_scored(game, turns[game.session_id])]
    players = []
    for player in series.players.select_related("model"):
        versions = [
            _version(game, player, reveal, turns[game.session_id], game in scored)
            for game, reveal in reveals.items()
        ]
        players.append({"player": player, "versions": versions, "record": _record(versions)})
    return {
        "series": series,
        "games": [(game, reveals.get(game)) for game in games],
        "scored": scored,
        "players": players,
        "wolf_wins": sum(reveals[game]["winner"] == "wolves" for game in scored),
        "citizen_wins": sum(reveals[game]["winner"] == "citizens" for game in scored),
        "is_reflecting": any(game.session.status == Status.PLAYING for game in reveals),
        "is_running": any(game.session.status == Status.PLAYING for game in games),
    }


def _is_scored(game: SeriesGame, turns: list[Turn]) -> bool:
    left_out = why_left_out(turns, spoiled=game.session.spoiled)
    return not left_out and not any(turn.fallback for turn in turns if turn.kind in DECIDING)


def _version(
    game: SeriesGame, player: SeriesPlayer, reveal: dict[str, Any], turns: list[Turn], scored: bool
) -> Version:
    name = game.name_of(player)
    row = next(row for row in reveal["players"] if row["name"] == name)
    counts = scored and name not in absences(turns)
    played = (game.index, name, row["role"], row["won_by"] is not None, counts)
    reflection = next((t for t in turns if t.kind == "reflection" and t.seat == name), None)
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
    versions = [version for version in versions if version.counts]
    return {
        role: {
            "played": sum(version.role == role for version in versions),
            "won": sum(version.role == role and version.won for version in versions),
        }
        for role in ("wolf", "citizen")
    }
