"""The report's appendix: a prompt of each kind, from each condition, as it was really sent."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

from analysis.records.record import Record
from analysis.reports.calls import body_of
from games.models import Holder, Session, Turn
from providers import history
from providers.models import ModelCall
from providers.request import Messages

JUDGING = "judge."
# A shorter text, such as "Yes.", may be in the instructions by chance.
SHORTEST_TELLING = 10


@dataclass(frozen=True)
class Prompt:
    condition: str
    purpose: str
    # The seat's role and what it was asked for. Both are blank for a judge of finished games.
    role: str
    request: str
    model: str
    messages: Messages
    # Whether messages were left out, since they may hold a person's words.
    withheld: bool

    @property
    def title(self) -> str:
        return ": ".join(filter(None, (self.role, self.request.replace("_", " ")))) or "judge"


class Prompts:
    """Add every game that the report keeps, then ask."""

    def __init__(self) -> None:
        # By condition, role and request. One template serves several, and words each differently.
        self._calls: dict[tuple[str, str, str], int] = {}

    def add(self, record: Record, condition: str) -> None:
        for turn in record.turns:
            if turn.call_id and turn.seat in record.seats:
                request = turn.key.partition("/")[0].partition(":")[0]
                kind = condition, record.seats[turn.seat].role, request
                self._calls.setdefault(kind, turn.call_id)

    def examples(self, first_calls: Mapping[tuple[str, str], int]) -> list[Prompt]:
        wanted = [*self._calls.items()] + [
            ((condition, "", ""), pk)
            for (condition, purpose), pk in first_calls.items()
            if purpose.startswith(JUDGING)
        ]
        calls = ModelCall.objects.select_related("model").in_bulk([pk for _, pk in wanted])
        order = [*dict.fromkeys(condition for condition, _ in first_calls)]
        found = []
        for (condition, role, request), pk in wanted:
            call = calls[pk]
            # A game may have been erased meanwhile.
            if sent := body_of(history.request_of(call))["messages"]:
                shown = list(_of_no_person(sent, UUID(call.owner.partition(":")[2])))
                about = condition, call.purpose, role, request, str(call.model)
                found.append(Prompt(*about, shown, withheld=len(shown) < len(sent)))
        return sorted(found, key=lambda prompt: order.index(prompt.condition))


def _of_no_person(messages: Messages, game: UUID) -> Iterator[dict[str, str]]:
    """Models quote what a person said, so only the instructions of a person's game are safe."""
    session = Session.objects.filter(pk=game)
    if session.filter(scenario_version__scenario__maker__gt="").exists():
        return
    people = session.get().seats.exclude(holder=Holder.MODEL)
    if not people.exists():
        yield from messages
    elif messages[0]["role"] == "system":
        # No shipped template puts the talk in the instructions, but a site's own might.
        instructions = _words(messages[0]["content"].replace("\\n", " "))
        turns = Turn.objects.filter(session=game, seat__in=people.values("name"))
        said = map(_words, turns.values_list("text", flat=True))
        if not any(len(words) >= SHORTEST_TELLING and words in instructions for words in said):
            yield messages[0]


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))
