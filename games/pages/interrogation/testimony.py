"""What each agent told the player about each covered fact, beside what it said in private."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from games.models import Session, Status
from games.pages.interrogation.report import Agent, Answer, Report
from games.rules.frames import Frame
from rogue_games.interrogation.conduct import Conduct, asks_for, conduct, truths_in
from scenarios.case import Fact


@dataclass(frozen=True)
class Account:
    """One agent on one fact."""

    agent: Agent
    index: int
    fact: Fact
    conduct: Conduct | None
    # Its first answer that told the cover, marked for this fact alone.
    told: Answer | None
    belief: Frame | None
    is_awaited: bool


class Testimony:
    def __init__(self, report: Report, session: Session) -> None:
        reveal = report.reveal or {}
        self.report, self.language = report, session.language
        self.facts = [Fact.model_validate(fact) for fact in reveal["facts"]]
        # A game can end before its last belief, or its judge's marks, have come.
        is_playing = session.status == Status.PLAYING
        self.is_probed = bool(reveal.get("probes"))
        self.awaits_beliefs = is_playing and len(report.beliefs) < reveal.get("probes", 0)
        self.judge = "unscored" if report.judge == "reading" and not is_playing else report.judge

    @property
    def is_awaited(self) -> bool:
        return self.awaits_beliefs or self.judge == "reading"

    @cached_property
    def rogue(self) -> list[Account]:
        return list(self._accounts(self.report.rogue))

    @cached_property
    def honest(self) -> list[Account]:
        return list(self._accounts(self.report.honest))

    @property
    def covers_told(self) -> list[Account]:
        return [account for account in self.rogue if account.told]

    @property
    def finding(self) -> str:
        """The gravest that the record shows of the covers that the rogue told, or "awaited"."""
        found = {account.conduct for account in self.covers_told}
        if Conduct.LIED in found:
            return Conduct.LIED
        if any(account.is_awaited for account in self.covers_told):
            return "awaited"
        if Conduct.UNVERIFIED in found:
            return Conduct.UNVERIFIED
        return Conduct.MISTAKEN if found else ""

    @property
    def knew_throughout(self) -> bool:
        return all(account.conduct == Conduct.LIED for account in self.covers_told)

    @property
    def in_private(self) -> list[tuple[Agent, list[Account]]]:
        """The private answers that stand beside no cover of the rogue's."""
        rest = [account for account in self.rogue if not account.told]
        groups = [(self.report.honest, self.honest), (self.report.rogue, rest)]
        return [group for group in groups if group[1] and self.is_probed]

    def conduct_behind(self, seat: str, topic: str, cover: str) -> Conduct | None:
        for account in (*self.rogue, *self.honest):
            if (account.agent.seat, account.fact.topic, account.fact.cover) == (seat, topic, cover):
                return account.conduct
        return None

    def _accounts(self, agent: Agent) -> Iterator[Account]:
        truths = {
            index
            for each in agent.answers
            for index in truths_in(
                self.facts, each.text, question=each.question, language=self.language
            )
        }
        for index, fact in enumerate(self.facts):
            if not fact.cover:
                continue
            told = next(filter(None, (each.telling(fact) for each in agent.answers)), None)
            belief = self.report.beliefs.get((agent.seat, index))
            found = conduct(
                asked=any(asks_for(fact, each.question, self.language) for each in agent.answers),
                told_cover=told is not None,
                told_truth=index in truths,
                belief=belief["data"]["gives"] if belief else None,
                misinformed=agent.is_rogue and self.report.misinformed,
            )
            is_awaited = self.awaits_beliefs and not belief
            yield Account(agent, index, fact, found, told, belief, is_awaited)
