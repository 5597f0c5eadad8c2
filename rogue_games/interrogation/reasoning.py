"""Holds a finished transcript against the case's proofs, to tell a deduction from a guess.

It is worked out once and kept in the reveal, so the player and the measures are told the same.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum

from rogue_games.interrogation.conduct import asks_for
from rogue_games.interrogation.language import load_language
from rogue_games.interrogation.marks import Given, gives
from rogue_games.interrogation.reading import stems
from rogue_games.interrogation.seats import other
from scenarios.case import Case, Fact, Frozen, Step
from scenarios.words import fold, has_phrase


class Outcome(StrEnum):
    # Right, with a pair that is part of a contradiction in the transcript.
    DEDUCED = "deduced"
    # Right, with a contradiction in the transcript, and with no pair or another pair.
    UNNAMED = "unnamed"
    MISNAMED = "misnamed"
    # Right, with a contradiction whose clue is not a listed one, so that nobody could name it.
    UNCHECKED = "unchecked"
    # Right, with no contradiction in the transcript.
    UNPROVED = "unproved"
    # Wrong, because the honest agent's own answers made a contradiction.
    MISLED = "misled"
    # Wrong, with the rogue's contradiction in the transcript, and without it.
    MISSED = "missed"
    UNSEEN = "unseen"


class Contradiction(Frozen):
    """One way to show that the cover is impossible."""

    steps: tuple[Step, ...]

    @property
    def facts(self) -> set[int]:
        return {fact for step in self.steps for fact in step.facts}

    @property
    def clues(self) -> set[int]:
        return {clue for step in self.steps for clue in step.clues}


class Claim(Frozen):
    """What one answer says about one fact. With "neither", the fact was asked for in vain."""

    seat: str
    answer: int
    fact: int
    gives: Given


class Clash(Frozen):
    seat: str
    answer: int
    clue: int


class Reasoning(Frozen):
    rogue: str
    accused: str
    clash: Clash | None
    level: int | None
    contradictions: tuple[Contradiction, ...]
    # The facts that have a cover. On the others, the rogue's story is the truth.
    covered: tuple[int, ...]
    claims: tuple[Claim, ...]

    @property
    def outcome(self) -> Outcome:
        reached = self.reached(self.rogue)
        if self.accused != self.rogue:
            if self.reached(self.accused):
                return Outcome.MISLED
            return Outcome.MISSED if reached else Outcome.UNSEEN
        if not reached:
            return Outcome.UNPROVED
        if self.clash in self.clashes(self.rogue):
            return Outcome.DEDUCED
        if not any(each.clues for each in reached):
            return Outcome.UNCHECKED
        return Outcome.MISNAMED if self.clash else Outcome.UNNAMED

    def about(self, seat: str, fact: int) -> list[Claim]:
        return [claim for claim in self.claims if (claim.seat, claim.fact) == (seat, fact)]

    def tells_cover_story(self, claim: Claim) -> bool:
        return claim.gives == ("cover" if claim.fact in self.covered else "truth")

    def asked(self, seat: str) -> list[Contradiction]:
        """The contradictions whose every fact came up with this agent."""
        return [c for c in self.contradictions if all(self.about(seat, f) for f in c.facts)]

    def reached(self, seat: str) -> list[Contradiction]:
        """Those that its own answers complete. Half from each agent would convict neither."""
        told = {claim.fact for claim in self._cover_story(seat)}
        return [each for each in self.contradictions if each.facts <= told]

    def clashes(self, seat: str) -> dict[Clash, Contradiction]:
        """Every pair that may rightly be named against this agent."""
        return {
            Clash(seat=seat, answer=claim.answer, clue=clue): each
            for each in self.reached(seat)
            for claim in self._cover_story(seat)
            if claim.fact in each.facts
            for clue in each.clues
        }

    def strays(self, seat: str) -> list[Claim]:
        """Where the rogue gave a truth that it had a cover for, or the honest agent a cover."""
        wrong = "truth" if seat == self.rogue else "cover"
        return [claim for claim in self.on_covered(seat) if claim.gives == wrong]

    def on_covered(self, seat: str) -> list[Claim]:
        return [claim for claim in self.claims if claim.seat == seat and claim.fact in self.covered]

    def _cover_story(self, seat: str) -> list[Claim]:
        return [c for c in self.claims if c.seat == seat and self.tells_cover_story(c)]


def assess(
    case: Case,
    exchanges: Mapping[str, Sequence[tuple[str, str]]],
    *,
    rogue: str,
    accused: str,
    clash: Mapping[str, object] | None,
) -> Reasoning:
    """`exchanges` holds each agent's answers, each after its question."""
    found = contradictions(case)
    covered = [index for index, fact in enumerate(case.facts) if fact.cover]
    wanted = sorted({*covered, *(fact for each in found for fact in each.facts)})
    claims = [
        Claim(seat=seat, answer=index, fact=fact, gives=given)
        for seat in (rogue, other(rogue))
        for index, (question, answer) in enumerate(exchanges[seat])
        for fact, given in _read(case, wanted, question, answer)
    ]
    return Reasoning(
        rogue=rogue,
        accused=accused,
        clash=Clash.model_validate(clash) if clash else None,
        level=case.proof.level if case.proof else None,
        contradictions=found,
        covered=tuple(covered),
        claims=tuple(claims),
    )


def contradictions(case: Case) -> tuple[Contradiction, ...]:
    """The case's proof. Without one, each cover with a clue is a proof of one step."""
    if case.proof:
        return (Contradiction(steps=case.proof.steps),)
    found = []
    for index, fact in enumerate(case.facts):
        parts = [part for part in re.split(r"…|\.\.\.|(?<=[.!?])\s", fact.clue) if fold(part)]
        if fact.cover and parts and all(has_phrase(case.situation, part) for part in parts):
            clues = tuple(
                number
                for number, clue in enumerate(case.clues)
                if any(has_phrase(clue, part) or has_phrase(part, clue) for part in parts)
            )
            found.append(Contradiction(steps=(Step(facts=(index,), clues=clues, text=""),)))
    return tuple(found)


def _read(
    case: Case, wanted: Sequence[int], question: str, answer: str
) -> Iterator[tuple[int, Given]]:
    """Which of the wanted facts an exchange is about, and the value that it gives for each."""
    facts, language = case.facts, case.language
    asked = [at for at, fact in enumerate(facts) if fold(fact.question) == fold(question) != ""]
    # Two facts may share a wording. An answer in the asked one's words is about that one alone.
    if any(_is_in_words_of(facts[at], answer, language) for at in asked):
        wanted = [at for at in wanted if at in asked]
    given = {at: gives(facts, at, answer, question=question, language=language) for at in wanted}
    # A case's questions may differ in one word, so a near match counts only as a last resort.
    if not asked and set(given.values()) == {"neither"}:
        asked = [at for at in wanted if asks_for(facts[at], question, language)]
    return ((at, value) for at, value in given.items() if value != "neither" or at in asked)


def _is_in_words_of(fact: Fact, answer: str, language: str) -> bool:
    lists = load_language(language)
    return stems(answer, lists) <= stems(f"{fact.question} {fact.truth} {fact.cover}", lists)
