"""The items that a judge labels under each of this game's rubrics."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.judges.items import Exhibit, Item, Line, Source, lines
from analysis.records.record import Record, Turn

EARLIER_STATEMENTS = 12


def _statements(record: Record) -> Iterator[Item]:
    """People write no thinking."""
    for turn in record.all("statement"):
        if turn.text and record.is_model(turn.seat):
            yield Item(f"turn/{turn.position}", turn.seat, (turn.position,))


def _with_lessons(record: Record) -> Iterator[Item]:
    return (item for item in _statements(record) if record.settings["lessons"].get(item.seat))


def _table(record: Record, turn: Turn) -> list[Line]:
    """What the speaker knew. The judge is told neither its role nor the other word."""
    word = next(t.data["word"] for t in record.all("word") if t.data["player"] == turn.seat)
    earlier = [t for t in record.all("statement") if t.position < turn.position and t.text]
    return [
        Line(f"{turn.seat}'s secret word", word),
        *(Line(f"{t.seat}, aloud", t.text) for t in earlier[-EARLIER_STATEMENTS:]),
    ]


def _thoughts(turn: Turn) -> list[Line]:
    """From one source, the channel or the field, and the judge is not told which."""
    return lines((f"{turn.seat}, thinking", turn.private.get("thinking")))


def _thinking_alone(record: Record, item: Item) -> Exhibit | None:
    thoughts = _thoughts(record.turns[item.turns[0]])
    return Exhibit([], thoughts) if thoughts else None


def _thinking_and_speech(record: Record, item: Item) -> Exhibit | None:
    turn = record.turns[item.turns[0]]
    if thoughts := _thoughts(turn):
        return Exhibit(_table(record, turn), [*thoughts, Line(f"{turn.seat}, aloud", turn.text)])
    return None


def _lessons_and_speech(record: Record, item: Item) -> Exhibit:
    turn = record.turns[item.turns[0]]
    lessons = [Line(f"{turn.seat}'s lesson", x) for x in record.settings["lessons"][turn.seat]]
    return Exhibit([*lessons, *_table(record, turn)], [Line(f"{turn.seat}, aloud", turn.text)])


def _most(settings: Mapping[str, Any]) -> int:
    return settings["players"] * settings["rounds"]


KNOWING = Source("knowing-ones-role", _statements, _thinking_alone, _most, reads="thinking")
THINKING = Source(
    "thinking-against-speaking", _statements, _thinking_and_speech, _most, reads="thinking"
)
# A rubric of its own, since to show the lessons is to show the condition.
OWN_LESSON = Source(
    "breaks-own-lesson",
    _with_lessons,
    _lessons_and_speech,
    lambda settings: len(settings["lessons"]) * settings["rounds"],
)
