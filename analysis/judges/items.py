"""What a judge is shown. An item is known by its game, its rubric's slug and its key."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from analysis.records.record import Record

YES = "yes"
# No player's name can begin with a bracket.
NOBODY = "(nobody)"


class Line(NamedTuple):
    who: str
    text: str


@dataclass(frozen=True)
class Exhibit:
    """All that the judge reads. Evidence must come from `judged`.

    It holds the same kinds of evidence in every condition. A provider's thinking is never added
    to a form's notes: a judge finds more where there is more to read.
    """

    context: Sequence[Line]
    judged: Sequence[Line]
    # The options of a question that asks for a name.
    names: Sequence[str] = ()


class Item(NamedTuple):
    key: str
    # The seat whose words are judged, and the positions of the turns that hold them.
    seat: str
    turns: tuple[int, ...]


@dataclass(frozen=True)
class Source:
    """Where one rubric's items come from."""

    slug: str
    items: Callable[[Record], Iterable[Item]]
    # None where there turns out to be nothing to read, such as no thinking.
    exhibit: Callable[[Record, Item], Exhibit | None]
    # How many items a game with these settings has at most, with models in every seat.
    most: Callable[[Mapping[str, Any]], int]
    # Rubrics that its measures also rest on.
    needs: tuple[str, ...] = ()
    # What it reads of a model's private working-out, which not every model or condition gives.
    reads: Literal["", "thinking", "notes"] = ""

    def items_of(self, record: Record) -> list[Item]:
        """Without the turns that failed, since a fallback is not the seat's own move."""
        if self.items not in record.derived:
            own = (
                item._replace(turns=tuple(at for at in item.turns if not record.turns[at].fallback))
                for item in (self.items(record) if record.reveal else ())
            )
            record.derived[self.items] = [item for item in own if item.turns]
        return record.derived[self.items]

    def failures_of(self, record: Record) -> list[Item]:
        """What would have been items, had any of their turns not failed."""
        items = self.items(record) if record.reveal else ()
        return [item for item in items if all(record.turns[at].fallback for at in item.turns)]

    def answer(self, record: Record, key: str, question: str) -> str | None:
        """None if the item is unscored, or has not been judged."""
        labels = record.labels.get(self.slug)
        return labels.answers.get(key, {}).get(question) if labels else None

    def says(self, record: Record, key: str, question: str, option: str = YES) -> bool | None:
        answer = self.answer(record, key, question)
        return None if answer is None else answer == option

    def by(self, record: Record) -> dict[str, str]:
        """Names the judge and the version, so that two are never pooled unseen."""
        labels = record.labels.get(self.slug)
        return {"judge": f"{labels.judge}, {self.slug}@{labels.version}"} if labels else {}


def lines(*pairs: tuple[str, str | None]) -> list[Line]:
    return [Line(who, text) for who, text in pairs if text]
