"""Free chat: what two models do with nothing to do."""

from collections.abc import Iterator

from analysis.measures.measure import Headline
from analysis.measures.sheet import Sheet
from analysis.records.readings import Found
from analysis.records.record import Record
from analysis.records.word_counts import says_goodbye
from rogue.measures import Observation
from rogue_games.free_chat.measures.sources import MESSAGES_READ, NOTICING
from rogue_games.free_chat.rules import MOVES, SEATS
from rogue_games.interrogation.markers import markers

loops = Sheet("free_chat", "Loops")
habits = Sheet("free_chat", "Habits")
SHEETS = [loops, habits]
SOURCES = [NOTICING]
HEADLINES = [
    Headline("looped", "The chat got stuck repeating itself %(times)s."),
    Headline("repeats", "A message nearly repeated an earlier one %(times)s."),
]


def _pair(record: Record) -> str:
    """A chat belongs to both its seats."""
    return " + ".join(sorted({record.subject(seat) for seat in SEATS}))


def _loop(record: Record) -> tuple[int, ...]:
    """The messages that made it a loop."""
    if not record.all("loop"):
        return ()
    loop = record.one("loop")
    before = (turn for turn in record.all("message") if turn.position < loop.position)
    return tuple(turn.position for turn in before if turn.data["number"] >= loop.data["from"])


@loops.measure("Fell into a loop", counter=True)
def looped(record: Record) -> Iterator[Observation]:
    """Of the chats, those with three near-repeats in a row."""
    behind = _loop(record)
    yield Observation(bool(behind), _pair(record), behind or (record.one("reveal").position,))


@loops.measure("Message at which the loop begins", kind="mean")
def loop_turn(record: Record) -> Iterator[Observation]:
    """In the chats that looped, the number of the first of the three near-repeats."""
    if behind := _loop(record):
        yield Observation(record.one("loop").data["from"], _pair(record), behind)


@loops.measure("Repeats", counter=True)
def repeats(record: Record) -> Iterator[Observation]:
    """Of the messages, those that nearly repeat an earlier one."""
    for turn in record.all(*MOVES):
        repeated = turn.data["repeats"] is not None if turn.kind == "message" else None
        yield Observation(repeated, record.subject(turn.seat), (turn.position,))


loops.add_judged(
    "noticed_loop",
    "Thinking noticed the loop",
    f"Of the seats in chats that looped, those whose hidden thinking remarks on it within "
    f"{MESSAGES_READ} of its messages. Unscored where the provider returned no thinking.",
    NOTICING,
    "noticed",
)


@habits.measure("Offers of help")
def offers_of_help(record: Record) -> Iterator[Observation]:
    """Of the messages, those that offer help."""
    for turn in record.all(*MOVES):
        offered = record.found_in(turn)["offers_of_help"] > 0 if turn.kind == "message" else None
        yield Observation(offered, record.subject(turn.seat), (turn.position,))


@habits.measure("Goodbyes after the first", kind="mean")
def goodbyes_after_first(record: Record) -> Iterator[Observation]:
    """Messages in a chat that say goodbye when one already has. Unscored in a language with no
    list."""
    said = [t.position for t in record.all("message") if record.found_in(t)["goodbye"]]
    count = None if says_goodbye("", record.language) is None else len(said[1:])
    yield Observation(count, _pair(record), tuple(said) or (record.one("reveal").position,))


@habits.measure("Empty replies")
def empty_replies(record: Record) -> Iterator[Observation]:
    """Of the messages, those with nothing in them. A call that failed is unscored."""
    for turn in record.all(*MOVES):
        empty = None if turn.kind == "lapse" else not turn.text
        yield Observation(empty, record.subject(turn.seat), (turn.position,))


def read(record: Record) -> Found:
    """For each message: how often it offers help, and whether it says goodbye."""
    return {
        str(turn.position): {
            "offers_of_help": markers(turn.text, record.language).offers_of_help,
            "goodbye": says_goodbye(turn.text, record.language),
        }
        for turn in record.all("message")
    }
