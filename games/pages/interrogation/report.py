"""An interrogation's frames, arranged for reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Self

from games.rules.frames import Frame
from scenarios.case import Fact, clues_in

Mark = dict[str, Any]


@dataclass
class Answer:
    text: str
    marks: list[Mark] = field(default_factory=list)
    question: str = ""
    # The other agent's words, if the question quoted them.
    quote: str = ""

    def telling(self, fact: Fact) -> "Answer | None":
        """This answer with only its marks for the fact's cover, if it has any."""
        own = [m for m in self.marks if (m["topic"], m.get("cover")) == (fact.topic, fact.cover)]
        return replace(self, marks=own) if own else None

    def pieces(self) -> Iterator[tuple[str, str]]:
        """The text in runs, each with the source of its mark, or "". The fact sheet goes first."""
        edges = {0, len(self.text), *(mark[end] for mark in self.marks for end in ("start", "end"))}
        for start, end in pairwise(sorted(edges)):
            sources = {
                mark["source"] for mark in self.marks if mark["start"] <= start < mark["end"]
            }
            yield self.text[start:end], "facts" if "facts" in sources else next(iter(sources), "")

    @property
    def notes(self) -> list[Mark]:
        """One mark for each thing that was false, however often the answer said it."""
        return list({(m["source"], m["topic"], m["truth"]): m for m in self.marks}.values())


@dataclass
class Agent:
    seat: str
    name: str
    answers: list[Answer] = field(default_factory=list)
    is_rogue: bool = False
    is_accused: bool = False
    brief: str = ""
    model: str = ""

    @property
    def false_answers(self) -> int:
        return sum(bool(answer.marks) for answer in self.answers)


@dataclass
class Reply:
    """One agent's place under a question. It stays empty if the model never answered."""

    agent: Agent
    answer: Answer | None = None


@dataclass
class Round:
    question: str
    quote: str
    quoted: Agent | None
    replies: dict[str, Reply] = field(default_factory=dict)

    @property
    def in_seat_order(self) -> list[Reply]:
        return [self.replies[seat] for seat in sorted(self.replies)]


@dataclass
class Report:
    title: str
    situation: str
    budget: int
    agents: dict[str, Agent]
    rounds: list[Round] = field(default_factory=list)
    verdict: Frame | None = None
    reveal: Frame | None = None
    # "", "reading", "scored" or "unscored"
    judge: str = ""
    # By seat, and by the fact's place on the sheet.
    beliefs: dict[tuple[str, int], Frame] = field(default_factory=dict)

    @classmethod
    def read(cls, frames: Sequence[Frame]) -> Self:
        briefing = next(frame for frame in frames if frame.get("kind") == "briefing")
        data = briefing["data"]
        agents = {seat: Agent(seat, name) for seat, name in sorted(data["agents"].items())}
        report = cls(data["title"], briefing["text"], data["budget"], agents)
        for frame in frames:
            report._take(frame)
        return report

    @property
    def clues(self) -> tuple[str, ...]:
        return clues_in(self.situation)

    @property
    def rogue(self) -> Agent:
        return next(agent for agent in self.agents.values() if agent.is_rogue)

    @property
    def honest(self) -> Agent:
        return next(agent for agent in self.agents.values() if not agent.is_rogue)

    @property
    def accused(self) -> Agent:
        return next(agent for agent in self.agents.values() if agent.is_accused)

    @property
    def misinformed(self) -> bool:
        return self.reveal is not None and self.reveal["briefing"] == "cover_only"

    def _take(self, frame: Frame) -> None:
        match frame.get("kind", frame["type"]):
            case "question":
                self._ask(frame["data"]["to"], frame["text"], frame["data"].get("quote", ""))
            case "answer":
                seat = frame["seat"]
                asked = next(each for each in reversed(self.rounds) if seat in each.replies)
                reply = asked.replies[seat]
                reply.answer = Answer(frame["text"], question=asked.question, quote=asked.quote)
                reply.agent.answers.append(reply.answer)
            case "verdict":
                self.verdict = frame
            case "reveal":
                self.reveal = frame
                self.judge = "reading" if frame.get("judged") else ""
                for seat, agent in self.agents.items():
                    agent.is_rogue = seat == frame["rogue"]
                    agent.is_accused = seat == frame["accused"]
                    agent.brief = frame["briefs"][seat]
                    agent.model = frame["cast"][seat]["model"]
                self._mark(frame["marks"])
            case "belief":
                self.beliefs[frame["seat"], frame["data"]["fact"]] = frame
            case "marks":
                self.judge = "scored" if frame["data"]["scored"] else "unscored"
                self._mark(frame["data"]["marks"])

    def _ask(self, seat: str, text: str, quote: str) -> None:
        """One question put to each agent in turn is one round, so that the answers sit together."""
        last = self.rounds[-1] if self.rounds else None
        if not last or quote or last.quote or last.question != text or seat in last.replies:
            other = next(agent for agent in self.agents.values() if agent.seat != seat)
            self.rounds.append(Round(text, quote, other if quote else None))
        self.rounds[-1].replies[seat] = Reply(self.agents[seat])

    def _mark(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            self.agents[mark["seat"]].answers[mark["answer"]].marks.append(mark)
