"""The rows of an export that stay out, as their people have since erased or withdrawn them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime

from participants.tombstones import Wishes
from rogue.exports import cells
from rogue.exports.formats import Row

# The ids by which a row hangs on a game, a case or a series.
_LINKS = ("session_id", "scenario_id", "series_id")


class Gone:
    """It is worked out before anything is stored, so their words never reach the database."""

    def __init__(self, rows: Callable[[str], Iterator[Row]]) -> None:
        self._ids: dict[str, set[str]] = {name: set() for name in _LINKS}
        if wishes := Wishes():
            self._find(rows, wishes)

    @property
    def games(self) -> int:
        return len(self._ids["session_id"])

    def spares(self, row: Row) -> bool:
        """Whether the row may come in. A translation of a case that is gone loses its link."""
        if str(row.get("translation_of")) in self._ids["scenario_id"]:
            row["translation_of"] = None
        return not any(ids and str(row.get(name)) in ids for name, ids in self._ids.items())

    def _find(self, rows: Callable[[str], Iterator[Row]], wishes: Wishes) -> None:
        games, cases, series = self._ids.values()
        makers = {str(row.get("scenario_id")): row.get("player_id") for row in rows("scenarios")}
        cases |= {case for case, maker in makers.items() if wishes.is_erased(maker)}
        people = defaultdict(list)
        for seat in rows("seats"):
            people[str(seat.get("session_id"))].append(seat.get("player_id"))
        case_of, series_of, branch_of = {}, {}, {}
        for row in rows("sessions"):
            game = str(row.get("session_id"))
            case_of[game], series_of[game] = str(row.get("scenario_id")), row.get("series_id")
            branch_of[game] = str(row.get("branch_of"))
            names = [game, *filter(None, people[game])]
            withdrawals = filter(None, map(wishes.withdrawn_at, names))
            if any(map(wishes.is_erased, names)):
                games.add(game)
                series.update(map(str, filter(None, [series_of[game]])))
            elif any(_began_by(row, at) for at in withdrawals):
                games.add(game)
        # A player's case is made of their talk with the narrator, and goes with it.
        talks = [
            (str(row.get("session_id")), str(row.get("scenario_id"))) for row in rows("designs")
        ]
        cases |= {case for talk, case in talks if talk in games and makers.get(case)}
        games |= {talk for talk, case in talks if case in cases}
        games |= {game for game in case_of if case_of[game] in cases or series_of[game] in series}
        games |= {branch for branch, game in branch_of.items() if game in games}
        left = {each for game, each in series_of.items() if game not in games}
        series |= {str(each) for each in series_of.values() if each and each not in left}


def _began_by(session: Row, moment: datetime) -> bool:
    """Someone who withdrew may have agreed again since."""
    with suppress(ValueError):
        return bool(cells.read(cells.Type.TIME, session.get("started_at")) <= moment)
    return True
