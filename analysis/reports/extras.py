"""Findings that are neither rates nor means over games, collected for each condition apart."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analysis.measures.measure import Collector, Extra
from analysis.records.record import Record
from analysis.reports.figures import Figure, number
from analysis.reports.links import Links
from analysis.reports.observations import BRIEFING, CONDITION
from analysis.reports.results import Table

# In the page; the JSON has them all.
MOST_ROWS = 60
_OF_A_RATE = {"count", "total", "unscored", "low", "high", "chance"}
_OF_A_LINK = {"session", "turns", "link"}
# The measure that has every turn of every game that was kept.
_ALL_TURNS = "turns"


@dataclass(frozen=True)
class Listing:
    name: str
    title: str
    definition: str
    heading: str
    rates: Table | None
    rows: list[dict[str, Any]]
    notes: list[str]

    @property
    def columns(self) -> list[str]:
        return [key.replace("_", " ") for key in self.rows[0] if key not in _OF_A_LINK]

    @property
    def shown(self) -> list[tuple[list[str], str]]:
        """Taken at even steps, so that no model or condition fills the page alone."""
        step = -(-len(self.rows) // MOST_ROWS)
        return [
            ([_cell(value) for key, value in row.items() if key not in _OF_A_LINK], row["link"])
            for row in self.rows[::step]
        ]


class Extras:
    def __init__(self, extras: Iterable[Extra], links: Links) -> None:
        self.extras, self.links = list(extras), links
        self.collectors: dict[tuple[str, str], dict[str, Collector]] = {}

    def add(self, record: Record, condition: str) -> None:
        if (group := (record.briefing, condition)) not in self.collectors:
            self.collectors[group] = {extra.name: extra.collector() for extra in self.extras}
        for collector in self.collectors[group].values():
            collector.add(record)

    def listings(self, briefing: str, conditions: Sequence[str]) -> list[Listing]:
        present = [name for name in conditions if (briefing, name) in self.collectors]
        return [self._listing(extra, briefing, present) for extra in self.extras]

    def _listing(self, extra: Extra, briefing: str, conditions: Sequence[str]) -> Listing:
        rates, rows, notes = [], [], []
        for condition in conditions:
            found = self.collectors[briefing, condition][extra.name].result()
            where = {BRIEFING: briefing, CONDITION: condition}
            games = self.links.turns(_ALL_TURNS, where)
            notes.append(found["note"])
            for row in found["rows"]:
                row = {CONDITION: condition, **row} if len(conditions) > 1 else row
                if "count" in row and "total" in row:
                    rates.append(_rate(row, where, games))
                elif "session" in row:
                    link = self.links.turn(row["session"], next(iter(row["turns"]), None))
                    rows.append({**row, "link": link})
                else:
                    rows.append({**row, "link": games})
        table, notes = Table("", rates) if rates else None, list(filter(None, dict.fromkeys(notes)))
        return Listing(extra.name, extra.title, extra.definition, extra.heading, table, rows, notes)


def _rate(row: Mapping[str, Any], where: dict[str, str], link: str) -> Figure:
    label = " · ".join(
        str(value) if key == CONDITION else f"{key.replace('_', ' ')}: {_cell(value)}"
        for key, value in row.items()
        if key not in _OF_A_RATE | _OF_A_LINK
    )
    count, total = row["count"], row["total"]
    value, low, high = (count / total, row["low"], row["high"]) if total else (None, None, None)
    unscored, chance = row.get("unscored", 0), row.get("chance")
    return Figure(
        label, "rate", value, count, total, unscored, total, low, high, chance, "", where, link
    )


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number(value) if isinstance(value, float) else "" if value is None else str(value)
