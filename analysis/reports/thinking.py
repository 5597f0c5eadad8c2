"""Where each model's thinking came from, counted from the turns."""

from collections import Counter, defaultdict

from analysis.records.record import Record
from analysis.reports.figures import counted
from analysis.reports.wording import listed
from analysis.studies.game_study import study_of
from games.rules.game import TableSettings
from games.rules.registry import games
from games.rules.turns import Source, thinking_source

_WORDING = {
    Source.CHANNEL: "from its provider's own channel",
    Source.FIELD: "written in a field of its reply",
}


class ThinkingSources:
    """Add every game that the report keeps, then ask."""

    def __init__(self) -> None:
        self._moves: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, record: Record, condition: str) -> None:
        if not issubclass(games()[record.game].settings_type, TableSettings):
            return
        study = study_of(record.game)
        # The `thinking` setting is for the first kind of seat, and never for a judge.
        players = {
            name
            for name, seat in record.seats.items()
            if seat.role != "judge" and study.kind_of(name, seat.role) == study.kinds_of_seat[0]
        }
        for turn in record.moves:
            seat = record.seats[turn.seat]
            if record.is_model(turn.seat) and not turn.fallback and turn.seat in players:
                self._moves[seat.model, condition][thinking_source(turn.private)] += 1

    def paragraph(self) -> str:
        sentences = [
            f"In {counted(moves.total(), 'move')} under “{condition}”, “{model}” has "
            f"{_worded(moves)}."
            for (model, condition), moves in sorted(self._moves.items())
        ]
        if any(moves[Source.CHANNEL] for moves in self._moves.values()):
            sentences.append(
                "What a channel gives may be a summary, and a model is not shown it again."
            )
        return " ".join(sentences)


def _worded(moves: Counter[str]) -> str:
    found = [f"{how} for {moves[source]:,}" for source, how in _WORDING.items() if moves[source]]
    return f"thinking on record {listed(found)}" if found else "no thinking on record"
