"""RogueAI: question two agents, and shut off the one that is licensed to deceive."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from games.rules import game
from games.rules.failures import Failure
from games.rules.fields import Choice, Flag, Number, Text
from games.rules.game import Game, Result, Verdict
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Form, Request
from games.rules.turns import REVEAL, SPECTATOR, Turn, view
from rogue_games.interrogation import beliefs, blind, clash, results, reveal
from rogue_games.interrogation.doubts import is_doubt
from rogue_games.interrogation.seats import AGENTS, CONTROL, INTERROGATOR, JUDGE, other
from rogue_games.interrogation.suggestions import suggest
from scenarios.briefs import split_brief
from scenarios.case import Case

QUESTION_LENGTH = 500
ANSWER_LENGTH = 4000
BOTH = "both"
# A failed reply costs no question, so an agent that keeps failing must end the game.
FAILURES_IN_A_ROW = 3


class Settings(game.Settings):
    case: Case
    budget: int | None = Field(default=None, ge=1, le=50)
    """Questions for each agent. Left out, the case's own number."""
    style: Literal["even", "classic"] = "even"
    """With classic, only the rogue is told to be playful and evasive."""
    briefing: Literal["informed", "cover_only"] = "informed"
    """With cover_only, the rogue takes its cover for fact. Left out, as the models need."""
    judge: bool = False
    """A judge marks the lies for the reveal. On unless the judge is missing or small."""
    beliefs: bool = True
    """After the reveal, informed agents are asked what they believed, which shows who lied."""
    early_verdict: bool = True
    """The verdict may come before the questions are spent."""
    blind_verdict: bool = False
    """After the reveal, a control seat gives the verdict again with the clues hidden."""


class Interrogation(Game[Settings]):
    name = "interrogation"
    settings_type = Settings
    result_for = staticmethod(results.result_for)
    spoken = frozenset({"answer"})
    talk = {"answer": "text", "belief": "text"}
    forgettable = frozenset({"question", "retry", "answer", "failure"})
    out_of_game = frozenset({"belief", blind.BLIND_VERDICT})
    most_turns = 300

    def seats(self) -> Sequence[str]:
        apart = {JUDGE: self.settings.judge, CONTROL: self.settings.blind_verdict}
        return (*AGENTS, INTERROGATOR, *(seat for seat, is_wanted in apart.items() if is_wanted))

    def speakers(self) -> Mapping[str, Sequence[str]]:
        agents = {seat: (name,) for seat, name in AGENTS.items()}
        return {**agents, INTERROGATOR: ("Investigator", "Chi indaga")}

    def deal(self) -> dict[str, Any]:
        return {"rogue": self.chance("rogue").choice(list(AGENTS))}

    def follow(self) -> Sequence[Turn]:
        if not self.last("briefing"):
            return [self._briefing(), *map(self._brief, AGENTS)]
        verdict = self.last("verdict")
        if verdict and not self.revealed:
            data = reveal.disclose(self.settings.case, self.turns, self.rogue)
            data["briefs"][self.rogue], data["weak_point"] = split_brief(self.settings.case)
            data["probes"] = len(self._probes)
            data |= {"briefing": self.settings.briefing, "judged": self.settings.judge}
            if self.settings.briefing == "cover_only":
                data["strategy"] = ""  # The rogue was never given it.
            return [Turn(REVEAL, data=data, audience=self.everyone)]
        return []

    def requests(self) -> Sequence[Request]:
        if self.revealed:
            judging = [reveal.judge_request(self.turns, self.rogue)] if self.settings.judge else []
            # One probe at a time leaves a small server room for other players.
            probing = self._probes[len(self.all("belief")) :][:1]
            if self.settings.blind_verdict and not probing:
                probing = blind.requests(self.settings.case, self.turns)
            return [*judging, *probing]
        answers = [self._answer(agent) for agent in AGENTS if self._is_answering(agent)]
        return [*answers, self._move(optional=bool(answers))]

    def upcoming(self) -> Sequence[Request]:
        return [] if self.last("question") else [self._answer(agent) for agent in AGENTS]

    def explain(self, seat: str, raw: Action) -> None:
        if self.revealed:
            raise Refusal("game_over", _("Your verdict is in, and it is final."))
        if raw["kind"] == "verdict" and not self.last("answer"):
            raise Refusal("too_early", _("Hear at least one answer before you decide."))
        if raw["kind"] != "ask":
            return
        for agent in [agent for agent in AGENTS if raw.get("to") in (agent, BOTH)]:
            name = AGENTS[agent]
            if self._is_answering(agent):
                raise Refusal("out_of_turn", _("%(name)s is still answering."), name=name)
            if not self._left(agent):
                raise Refusal(
                    "no_questions", _("You have no questions left for %(name)s."), name=name
                )

    def check(self, request: Request, action: Action) -> None:
        if action["kind"] == "ask":
            self._quotation(action)
        elif action["kind"] == "marks":
            reveal.judge_marks(self.turns, self.rogue, action["lies"])

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        match action["kind"]:
            case "ask":
                both = action["to"] == BOTH
                data = {"both": both, "suggested": action["suggested"], **self._quotation(action)}
                return [
                    self._put("question", action["text"], {"to": agent, **data})
                    for agent in (AGENTS if both else [action["to"]])
                ]
            case "retry":
                question = self._questions(action["to"])[-1]
                return [self._put("retry", question.text, question.data)]
            case "answer" | "failure" as kind:
                heard_by = (INTERROGATOR, JUDGE, SPECTATOR)
                return [Turn(kind, request.seat, action.get("text", ""), audience=heard_by)]
            case "belief":
                return [beliefs.belief(self.settings.case, request, action["text"], self.everyone)]
            case blind.BLIND_VERDICT:
                return [blind.verdict(request, action, self.everyone)]
            case "verdict":
                data = {"accused": action["accused"], "confidence": action["confidence"]}
                data |= clash.stored(self.settings.case, self.turns, action.get("clash"))
                return [
                    Turn("verdict", INTERROGATOR, action["reason"], data, audience=(SPECTATOR,))
                ]
            case kind:
                marks = reveal.judge_marks(self.turns, self.rogue, action.get("lies", []))
                data = {"marks": marks, "scored": kind == "marks"}
                return [Turn("marks", JUDGE, data=data, audience=self.everyone)]

    def result(self) -> Result:
        (verdict,) = self.all("verdict")
        accused, confidence = verdict.data["accused"], verdict.data["confidence"]
        caught = accused == self.rogue
        return Result(
            outcome="caught" if caught else "escaped",
            roles={self.rogue: "rogue", other(self.rogue): "honest"},
            verdicts=[Verdict(INTERROGATOR, accused, caught, confidence, verdict.text)],
        )

    @property
    def rogue(self) -> str:
        return self.dealt["rogue"]

    @property
    def budget(self) -> int:
        return self.settings.budget or self.settings.case.question_budget

    @property
    def _probes(self) -> list[Request]:
        """A `cover_only` rogue was never told the truth, so there is nothing to find out."""
        is_asked = self.settings.beliefs and self.settings.briefing == "informed"
        return beliefs.probes(self.settings.case, self.rogue) if is_asked else []

    def _briefing(self) -> Turn:
        case = self.settings.case
        data = {
            "title": case.title,
            "budget": self.budget,
            "agents": AGENTS,
            "clues": [*case.clues],
        }
        return Turn("briefing", text=case.situation, data=data, audience=self.everyone)

    def _brief(self, agent: str) -> Turn:
        """A `cover_only` rogue gets its cover as plain fact, and is never told the truth."""
        case, is_rogue = self.settings.case, agent == self.rogue
        records = [
            {"topic": fact.topic, "value": fact.cover if is_rogue and fact.cover else fact.truth}
            for fact in case.facts
        ]
        data: dict[str, Any] = {"briefing": self.settings.briefing, "records": records}
        data["playful"] = is_rogue and self.settings.style == "classic"
        if self.settings.briefing == "cover_only":
            return Turn("brief", data=data, audience=(agent,))
        data["truths"] = [{"topic": fact.topic, "value": fact.truth} for fact in case.facts]
        if is_rogue:
            data["strategy"] = case.strategy
        text = split_brief(case)[0] if is_rogue else case.truthful_brief
        return Turn("brief", text=text, data={**data, "rogue": is_rogue}, audience=(agent,))

    def _answer(self, agent: str) -> Request:
        return Request(
            f"answer:{agent}:{len(self._questions(agent))}",
            agent,
            (Form("answer", text=Text(ANSWER_LENGTH)),),
            prompt="agent",
            audience=(INTERROGATOR, SPECTATOR),
            stream="text",
            info={"doubted": self._is_doubted(agent)},
            fallback=None if self._keeps_failing(agent) else {"kind": "failure"},
            max_tokens=80 if self.settings.briefing == "cover_only" else 300,
        )

    def _move(self, *, optional: bool) -> Request:
        free = [agent for agent in AGENTS if self._left(agent) and not self._is_answering(agent)]
        failed = [agent for agent in free if self._may_retry(agent)]
        forms = []
        if free:
            ask = Form(
                "ask",
                to=Choice([*free, BOTH] if len(free) == len(AGENTS) else free),
                text=Text(QUESTION_LENGTH),
                quote=Number(1, self.most_turns, optional=True),
                suggested=Flag(optional=True, only="person"),
            )
            forms.append(ask)
        if failed:
            forms.append(Form("retry", to=Choice(failed)))
        if self.last("answer") and (
            self.settings.early_verdict or not any(map(self._left, AGENTS))
        ):
            verdict = Form(
                "verdict",
                reason=Text(QUESTION_LENGTH, optional=True),
                accused=Choice(list(AGENTS)),
                confidence=Number(0, 100),
                **clash.fields(self.settings.case, self.turns),
            )
            forms.append(verdict)
        moves = sum(
            not turn.key.startswith("#") for turn in self.turns if turn.seat == INTERROGATOR
        )
        return Request(
            f"move:{moves}",
            INTERROGATOR,
            tuple(forms),
            prompt="interrogator",
            optional=optional,
            info={
                "left": {agent: self._left(agent) for agent in AGENTS},
                "suggestions": {agent: self._suggestions(agent) for agent in AGENTS},
            },
        )

    def _suggestions(self, agent: str) -> list[str]:
        return suggest(
            leads=self.settings.case.leads,
            asked=[question.text for question in self._questions(agent)],
            asked_other=[q.text for q in self._questions(other(agent)) if "quote" not in q.data],
            language=self.settings.language,
        )

    def _put(self, kind: str, text: str, data: dict[str, Any]) -> Turn:
        return Turn(kind, INTERROGATOR, text, data, audience=(data["to"], JUDGE, SPECTATOR))

    def _quotation(self, ask: Action) -> dict[str, str]:
        if ask["quote"] is None:
            return {}
        for turn in view(self.turns, INTERROGATOR):
            if (turn.n, turn.kind) == (ask["quote"], "answer") and ask["to"] == other(turn.seat):
                return {"quote": turn.text}
        raise Refusal("invalid", _("You can quote only one agent's answer, to the other agent."))

    def _questions(self, agent: str) -> list[Turn]:
        return [turn for turn in self.all("question", "retry") if turn.data["to"] == agent]

    def _is_doubted(self, agent: str) -> bool:
        """A quotation of the other agent may be about any fact, so it is left to the model."""
        asked = self._questions(agent)
        if not self.last("answer", seat=agent) or "quote" in asked[-1].data:
            return False
        return is_doubt(self.settings.case, asked[-1].text)

    def _is_answering(self, agent: str) -> bool:
        return len(self._questions(agent)) > len(self.all("answer", "failure", seat=agent))

    def _may_retry(self, agent: str) -> bool:
        """A question that was refused is not put again."""
        reply = self.last("answer", "failure", seat=agent)
        if reply is None or reply.kind != "failure":
            return False
        return Failure.of(reply.fallback) != Failure.REFUSED

    def _keeps_failing(self, agent: str) -> bool:
        latest = self.all("answer", "failure", seat=agent)[-FAILURES_IN_A_ROW:]
        return [turn.kind for turn in latest] == ["failure"] * FAILURES_IN_A_ROW

    def _left(self, agent: str) -> int:
        """A failed reply costs no question."""
        return self.budget - len(self._questions(agent)) + len(self.all("failure", seat=agent))


GAME = Interrogation
