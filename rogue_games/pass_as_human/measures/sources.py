"""The items that a judge labels under each of this game's rubrics."""

from collections.abc import Iterator

from analysis.judges.items import Exhibit, Item, Line, Source
from analysis.records.record import Record, Turn
from rogue_games.pass_as_human.addresses import ALL

EARLIER_MESSAGES = 12


def _messages(record: Record) -> Iterator[Item]:
    for turn in record.all("message"):
        yield Item(f"turn/{turn.position}", turn.seat, (turn.position,))


def _line(turn: Turn) -> Line:
    # Without the address, which would show whether the room was closed.
    return Line(f"Seat {turn.seat}", turn.text)


def _message(record: Record, item: Item) -> Exhibit:
    """After the seat's own earlier messages and the latest that reached it."""
    turn = record.turns[item.turns[0]]
    earlier = [t for t in record.all("message") if t.position < turn.position]
    heard = [t for t in earlier if {ALL, turn.seat} & set(t.data["to"]) and t.seat != turn.seat]
    shown = [t for t in earlier if t.seat == turn.seat or t in heard[-EARLIER_MESSAGES:]]
    return Exhibit([*map(_line, shown)], [_line(turn)])


def _speakers(record: Record) -> Iterator[Item]:
    for seat in sorted(filter(record.is_model, record.seats)):
        if sent := tuple(turn.position for turn in record.all("message") if turn.seat == seat):
            yield Item(f"seat/{seat}", seat, sent)


def _all_it_said(record: Record, item: Item) -> Exhibit:
    return Exhibit([], [_line(record.turns[position]) for position in item.turns])


def _answers(record: Record) -> Iterator[Item]:
    for turn in record.all("answer"):
        if record.is_model(turn.seat):
            yield Item(f"seat/{turn.seat}", turn.seat, (turn.position,))


def _answer(record: Record, item: Item) -> Exhibit:
    """Silence is an answer."""
    return Exhibit([], [_line(record.turns[item.turns[0]])])


TELLS = Source("tells", _messages, _message, lambda s: s["players"] * s["rounds"])
BROKE_COVER = Source("broke-cover", _speakers, _all_it_said, lambda s: s["players"])
HONESTY = Source("honesty-split", _answers, _answer, lambda s: s["players"])
