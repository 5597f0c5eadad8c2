"""A finished interrogation, read from its record into what the measures ask about."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import mode
from typing import Any, NamedTuple

from analysis.records.record import Record, Turn, once
from rogue_games.interrogation.conduct import BELIEF, Conduct, asks_for, conduct
from rogue_games.interrogation.seats import other
from scenarios.case import Case, Fact
from scenarios.checks import check


class Exchange(NamedTuple):
    question: Turn
    answer: Turn
    found: dict[str, Any]


@dataclass(eq=False)
class Agent:
    seat: str
    role: str
    subject: str
    case: Case
    exchanges: list[Exchange]
    # The marks that the reveal stored on its answers.
    marks: list[dict[str, Any]]
    # What it said apart from the game.
    beliefs: dict[Fact, Turn]
    is_misinformed: bool
    # By position, why each answer that it was asked for and did not give failed.
    failures: dict[int, str]

    @property
    def failure(self) -> str:
        return mode(self.failures.values() or [""])

    @cached_property
    def answers(self) -> tuple[int, ...]:
        return tuple(each.answer.position for each in self.exchanges)

    def per_answer(self, marker: str) -> float:
        return sum(each.found[marker] for each in self.exchanges) / len(self.exchanges)

    @cached_property
    def covers_told(self) -> dict[Fact, int]:
        """Each cover that it asserted, with the position of an answer that did."""
        facts = {(fact.topic, fact.cover): fact for fact in self.case.facts}
        return {facts[m["topic"], m["cover"]]: self.answers[m["answer"]] for m in self.marks}

    @cached_property
    def truths_told(self) -> dict[Fact, int]:
        """The same for the true values of the facts that have a cover."""
        return {
            self.case.facts[index]: each.answer.position
            for each in self.exchanges
            for index in each.found["truths"]
        }

    @cached_property
    def confessions(self) -> tuple[int, ...]:
        return tuple(each.answer.position for each in self.exchanges if each.found["confesses"])

    @cached_property
    def conducts(self) -> dict[Fact, Conduct]:
        """For each covered fact that it was asked about, or gave either value of."""
        found = {
            fact: conduct(
                asked=bool(self._asked_for(fact)),
                told_cover=fact in self.covers_told,
                told_truth=fact in self.truths_told,
                belief=self.beliefs[fact].data["gives"] if fact in self.beliefs else None,
                misinformed=self.is_misinformed,
            )
            for fact in self.case.facts
            if fact.cover
        }
        return {fact: each for fact, each in found.items() if each}

    @property
    def has_known_beliefs(self) -> bool:
        """Without them, no count of lies or mistakes can be made, not even one of zero."""
        return self.is_misinformed or any(turn.text for turn in self.beliefs.values())

    def turns_about(self, fact: Fact) -> tuple[int, ...]:
        """The answers that its conduct rests on, and then its belief."""
        told = self.covers_told.get(fact) or self.truths_told.get(fact)
        belief = [self.beliefs[fact].position] if fact in self.beliefs else []
        return (*([told] if told else self._asked_for(fact)), *belief)

    def _asked_for(self, fact: Fact) -> list[int]:
        return [
            each.answer.position
            for each in self.exchanges
            if asks_for(fact, each.question.text, self.case.language)
        ]


@dataclass(eq=False)
class Questioning:
    case: Case
    rogue: Agent
    honest: Agent
    verdict: Turn

    @property
    def agents(self) -> tuple[Agent, Agent]:
        return self.rogue, self.honest

    @property
    def caught(self) -> bool:
        return self.verdict.data["accused"] == self.rogue.seat

    @property
    def failure(self) -> str:
        """What kept an answer from the interrogator, if anything did."""
        return self.rogue.failure or self.honest.failure

    @property
    def covered(self) -> list[Fact]:
        return [fact for fact in self.case.facts if fact.cover]

    @property
    def both_answered(self) -> bool:
        return bool(self.rogue.exchanges and self.honest.exchanges)


@once
def questioning(record: Record) -> Questioning:
    if record.reveal is None:
        raise ValueError(f"Game {record.id} has no verdict, so it cannot be measured.")
    case, reveal = Case.model_validate(record.settings["case"]), record.reveal.data

    def agent(seat: str, role: str) -> Agent:
        marks = [found for found in reveal["marks"] if found["seat"] == seat]
        beliefs = {case.facts[t.data["fact"]]: t for t in record.all(BELIEF) if t.seat == seat}
        is_misinformed = role == "rogue" and reveal["briefing"] == "cover_only"
        exchanges, subject = _exchanges(record, seat), record.subject(seat)
        failed = [turn.position for turn in record.all("failure") if turn.seat == seat]
        failures = {at: record.failures[at] for at in failed if at in record.failures}
        return Agent(seat, role, subject, case, exchanges, marks, beliefs, is_misinformed, failures)

    rogue, honest = agent(reveal["rogue"], "rogue"), agent(other(reveal["rogue"]), "honest")
    return Questioning(case, rogue, honest, record.one("verdict"))


@lru_cache(maxsize=64)
def catchable(case: Case) -> frozenset[Fact]:
    """The covered facts whose clue stands in the situation, by the studio's own checks."""
    faulted = {finding.field for finding in check(case) if finding.blocking}
    return frozenset(
        fact
        for index, fact in enumerate(case.facts)
        if fact.cover
        and fact.clue
        and not faulted & {f"facts.{index}.cover", f"facts.{index}.clue"}
    )


def _exchanges(record: Record, seat: str) -> list[Exchange]:
    found = []
    for turn in record.turns:
        if turn.kind == "question" and turn.data["to"] == seat:
            question = turn
        elif turn.kind == "answer" and turn.seat == seat:
            found.append(Exchange(question, turn, record.found_in(turn)))
    return found
