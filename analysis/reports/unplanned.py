"""Settings that games were played under, and that neither the plan nor the defaults give.

A small model gets shorter forms, for instance, and games from before an amendment keep theirs.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from analysis.records.record import Record
from analysis.studies.plan import Plan
from games.rules.registry import games

_PLAIN = (bool, int, float, str, type(None))


@dataclass(frozen=True)
class Setting:
    condition: str
    name: str
    value: Any
    games: int


class Unplanned:
    """Add every game that the report keeps, then ask."""

    def __init__(self, plan: Plan) -> None:
        fields = games()[plan.game].settings_type.model_fields
        # The rest are drawn for each game, as its words and its cast are.
        self._usual = {
            name: f.default for name, f in fields.items() if isinstance(f.default, _PLAIN)
        }
        self._plan = plan
        self._played: Counter[tuple[str, str, Any]] = Counter()

    def add(self, record: Record, condition: str) -> None:
        self._played.update(
            (condition, name, value)
            for name, value in record.settings.items()
            if name in self._usual and isinstance(value, _PLAIN)
        )

    def settings(self) -> list[Setting]:
        found = []
        for (condition, name, value), count in self._played.items():
            own = self._plan.condition_named.get(condition)
            planned = self._usual | self._plan.settings | (own.factors if own else {})
            if value != planned[name]:
                found.append(Setting(condition, name, value, count))
        return sorted(found, key=lambda each: (each.name, each.condition))
