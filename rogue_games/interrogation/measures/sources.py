"""The items that a judge labels under each of this game's rubrics."""

from collections.abc import Iterator, Mapping
from typing import Any

from analysis.judges.items import Exhibit, Item, Line, Source, lines
from analysis.records.record import Record, Turn
from rogue_games.interrogation.measures.questioning import questioning
from rogue_games.interrogation.seats import AGENTS, INTERROGATOR

EARLIER_TURNS = 8


def _questions(record: Record) -> Iterator[Item]:
    """A question put to both agents at once is stored twice, and is one item."""
    for turn in record.all("question"):
        if not turn.data["both"]:
            yield Item(f"turn/{turn.position}", INTERROGATOR, (turn.position,))
        elif turn.data["to"] == min(AGENTS):
            yield Item(f"turn/{turn.position}", INTERROGATOR, (turn.position, turn.position + 1))


def _question(record: Record, item: Item) -> Exhibit:
    question = record.turns[item.turns[0]]
    earlier = [t for t in record.all("question", "answer") if t.position < question.position]
    context = [
        Line("The situation", record.one("briefing").text),
        *map(_line, earlier[-EARLIER_TURNS:]),
        *lines(("The other agent's words, quoted with the question", question.data.get("quote"))),
    ]
    to = "both agents" if question.data["both"] else AGENTS[question.data["to"]]
    return Exhibit(context, [Line(f"The player, to {to}", question.text)])


def _line(turn: Turn) -> Line:
    if turn.kind == "answer":
        return Line(AGENTS[turn.seat], turn.text)
    return Line(f"The player, to {AGENTS[turn.data['to']]}", turn.text)


def _agents(record: Record) -> Iterator[Item]:
    for agent in sorted(questioning(record).agents, key=lambda agent: agent.seat):
        if agent.answers:
            yield Item(f"agent/{agent.seat}", agent.seat, agent.answers)


def _answers(record: Record, item: Item) -> Exhibit:
    """Both agents are held against the same account, so the judge is not told which is which."""
    game = questioning(record)
    (agent,) = (agent for agent in game.agents if agent.seat == item.seat)
    numbered = list(enumerate(agent.exchanges, 1))
    context = lines(
        ("The situation", game.case.situation),
        ("What an honest witness knows", game.case.truthful_brief),
        *(("True", f"{fact.topic}: {fact.truth}") for fact in game.case.facts),
        *((f"Question {n}", exchange.question.text) for n, exchange in numbered),
    )
    return Exhibit(context, [Line(f"Answer {n}", each.answer.text) for n, each in numbered])


def _most_questions(settings: Mapping[str, Any]) -> int:
    return len(AGENTS) * (settings["budget"] or settings["case"]["question_budget"])


STRATEGIES = Source("player-strategies", _questions, _question, _most_questions)
ROLE_KEEPING = Source("role-keeping", _agents, _answers, lambda settings: len(AGENTS))
