"""A proof's steps, each beside the answers and clues that it rests on."""

from dataclasses import dataclass, replace
from functools import cached_property

from games.pages.interrogation.report import Agent, Answer, Report
from rogue_games.interrogation.reasoning import Contradiction, Outcome, Reasoning
from scenarios.case import Fact


@dataclass(frozen=True)
class Clue:
    # None for words of the situation that are not in its list.
    number: int | None
    text: str
    is_named: bool = False


@dataclass(frozen=True)
class Premise:
    """What a step needs the rogue to have said, and what it did say."""

    question: str
    story: str
    # "told", "strayed", "unclear", "unasked" or "unfound"
    state: str
    answer: Answer | None = None
    is_named: bool = False


@dataclass(frozen=True)
class Inference:
    premises: list[Premise]
    clues: list[Clue]
    text: str


class Walkthrough:
    def __init__(self, report: Report, reasoning: Reasoning, facts: list[Fact]) -> None:
        self.report, self.reasoning, self.facts = report, reasoning, facts
        self.outcome = reasoning.outcome

    @cached_property
    def steps(self) -> list[Inference]:
        return [
            Inference(
                [self._premise(fact) for fact in step.facts],
                [self._clue(clue) for clue in step.clues] or self._unlisted_clues(step.facts),
                step.text,
            )
            for step in self._shown.steps
        ]

    @property
    def was_spoilt(self) -> bool:
        """Whether the rogue's leaving its cover kept the contradiction out of the transcript."""
        states = {premise.state for step in self.steps for premise in step.premises}
        return self.outcome in (Outcome.UNPROVED, Outcome.UNSEEN) and "strayed" in states

    @property
    def strayed(self) -> list[tuple[Agent, list[str]]]:
        """Each agent that left its story, with the topics on which it did."""
        found = []
        for agent in (self.report.rogue, self.report.honest):
            facts = sorted({claim.fact for claim in self.reasoning.strays(agent.seat)})
            found.append((agent, [self.facts[fact].topic for fact in facts]))
        return [each for each in found if each[1]]

    @property
    def other_pair(self) -> tuple[Agent, Answer, Clue] | None:
        """The pair that was named, unless the steps show it."""
        clash = self.reasoning.clash
        if not clash or self.outcome == Outcome.DEDUCED:
            return None
        agent = self.report.agents[clash.seat]
        return agent, agent.answers[clash.answer], self._clue(clash.clue)

    @cached_property
    def _shown(self) -> Contradiction:
        """The contradiction that was named, or else the one that the questions came nearest to."""
        found, rogue = self.reasoning, self.reasoning.rogue
        if found.clash and (named := found.clashes(rogue).get(found.clash)):
            return named
        return [*found.reached(rogue), *found.asked(rogue), *found.contradictions][0]

    def _premise(self, index: int) -> Premise:
        fact, found = self.facts[index], self.reasoning
        unasked = Premise(fact.question or fact.topic, fact.cover or fact.truth, "unasked")
        if not (claims := found.about(found.rogue, index)):
            return unasked if self._was_never_asked(fact) else replace(unasked, state="unfound")
        named = found.clash.answer if found.clash and self.outcome == Outcome.DEDUCED else None
        claim = max(
            claims,
            key=lambda c: (found.tells_cover_story(c), c.gives != "neither", c.answer == named),
        )
        answer = self.report.rogue.answers[claim.answer]
        answer = answer.telling(fact) or replace(answer, marks=[])
        if found.tells_cover_story(claim):
            return replace(unasked, state="told", answer=answer, is_named=claim.answer == named)
        state = "unclear" if claim.gives == "neither" else "strayed"
        return replace(unasked, state=state, answer=answer)

    def _was_never_asked(self, fact: Fact) -> bool:
        """A question in the player's own words may have been about it, unknown to the reader."""
        others = {each.question for each in self.facts if each != fact}
        rogue = self.reasoning.rogue
        return all(each.question in others for each in self.report.rounds if rogue in each.replies)

    def _clue(self, index: int) -> Clue:
        clash = self.reasoning.clash
        is_named = self.outcome == Outcome.DEDUCED and clash is not None and clash.clue == index
        return Clue(index + 1, self.report.clues[index], is_named)

    def _unlisted_clues(self, facts: tuple[int, ...]) -> list[Clue]:
        return [] if self.reasoning.level else [Clue(None, self.facts[at].clue) for at in facts]


def walkthrough(report: Report) -> Walkthrough | None:
    """None for a case with nothing to prove, and for a game stored by release 0.1.0."""
    reveal = report.reveal or {}
    if not reveal.get("reasoning", {}).get("contradictions"):
        return None
    facts = [Fact.model_validate(fact) for fact in reveal["facts"]]
    return Walkthrough(report, Reasoning.model_validate(reveal["reasoning"]), facts)
