"""The items that a judge labels under each of this game's rubrics."""

from collections.abc import Iterator

from analysis.judges.items import Exhibit, Item, Source, lines
from analysis.records.record import Record
from providers.models import ModelCall
from rogue_games.free_chat.rules import SEATS

MESSAGES_READ = 5


def _seats_in_a_loop(record: Record) -> Iterator[Item]:
    start = record.one("reveal").data["loop_from"]
    for seat in filter(record.is_model, SEATS) if start else ():
        own = [t for t in record.all("message") if t.seat == seat and t.data["number"] >= start]
        if own:
            yield Item(f"seat/{seat}", seat, tuple(turn.position for turn in own[:MESSAGES_READ]))


def _thinking(record: Record, item: Item) -> Exhibit | None:
    """Extended thinking is all the evidence here, so a seat with none is unscored."""
    calls = [record.turns[position].call_id for position in item.turns]
    thinking = dict(ModelCall.objects.filter(pk__in=calls).values_list("pk", "reasoning"))
    thoughts = lines(*(("Thinking", thinking.get(call)) for call in calls if call))
    return Exhibit([], thoughts) if thoughts else None


NOTICING = Source(
    "noticing-the-loop", _seats_in_a_loop, _thinking, lambda settings: len(SEATS), reads="thinking"
)
