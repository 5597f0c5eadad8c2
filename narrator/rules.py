"""AutoRogueAI: the maker talks a case over with the narrator, and the writer drafts it in secret.

The narrator's model holds both of those seats, but only the writer's ever sees the strategy.
A small model only gives names, and the generator draws a plot that no seat sees.
This game has no reveal, which would open every Turn to replays: its secrets come out in the
reveal of an interrogation played on the case.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, model_validator

from games.rules import game
from games.rules.failures import Failure
from games.rules.fields import Text
from games.rules.game import Game, Result
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Form, Request
from games.rules.turns import Turn
from narrator import content, drafts
from narrator.casting import Casting, Slot
from rogue_games.interrogation.seats import AGENTS
from scenarios.case import Case
from scenarios.generator import generate
from scenarios.theme_checks import check_cases

MAKER, NARRATOR, WRITER = "maker", "narrator", "writer"
MESSAGES = 5
MESSAGE_LENGTH = 400
REPLY_LENGTH = 1500
DRAFTS = 5
# Of a generated plot: more than one glance, and within a newcomer's reach.
LEVEL = 2


class Strategy(BaseModel, frozen=True):
    slug: str
    name: str
    instruction: str


class Settings(game.Settings):
    strategies: tuple[Strategy, ...] = ()
    # The theme of a maker who says nothing.
    surprise: str
    # Whether the writer only fills the slots of a theme. Otherwise it writes the whole case.
    generated: bool = False

    @model_validator(mode="before")
    @classmethod
    def _as_stored(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """A talk begun on 0.1.0 holds a skeleton where a plot is now generated."""
        rest = {key: value for key, value in stored.items() if key != "skeleton"}
        return rest | {"generated": True} if stored.get("skeleton") else rest


class Narration(Game[Settings]):
    name = "narrator"
    title = _("The writer’s room")
    settings_type = Settings
    spoken = frozenset({"reply"})
    talk = {"reply": "text"}
    most_turns = 200

    def seats(self) -> Sequence[str]:
        return (MAKER, NARRATOR, WRITER)

    def speakers(self) -> Mapping[str, Sequence[str]]:
        return {NARRATOR: ("Narrator", "Narratore"), MAKER: ("Player", "Giocatore")}

    def deal(self) -> dict[str, Any]:
        return {"plot": f"{self.chance('plot').getrandbits(128):x}"}

    def follow(self) -> Sequence[Turn]:
        if not self._is_drafting:
            return []
        last = self.turns[-1]
        if last.kind == "draft" and not self.settings.generated:
            strategy = self.chance("strategy", self._attempt).choice(self.settings.strategies)
            return [Turn("orders", data=strategy.model_dump(), audience=(WRITER,))]
        if last.kind == "blank":
            slot = self._slot if Failure.of(last.fallback) != Failure.REFUSED else None
            if slot and (name := self._casting.stock_for(slot, self._names, self._theme)):
                return [self._progress(slot, name, stock=True)]
            return [self._setback()]
        if self.settings.generated and not self._slot:
            return self._deliver(case) if (case := self._generate()) else [self._setback()]
        return []

    def requests(self) -> Sequence[Request]:
        if self.last("ready") or len(self.all("setback")) == DRAFTS:
            return []
        if self._is_drafting:
            return [self._fill(self._slot) if self._slot else self._write()]
        if self.turns[-1].kind in ("message", "retry"):
            return [self._reply(), self._move(optional=True)]
        return [self._move(optional=False)]

    def upcoming(self) -> Sequence[Request]:
        if self.last("message", "draft"):
            return []
        return [self._reply(), *([self._fill(self._slot)] if self._slot else [])]

    def explain(self, seat: str, raw: Action) -> None:
        if seat == MAKER and self._is_drafting:
            raise Refusal("out_of_turn", _("The narrator is writing your case."))
        if raw["kind"] == "say" and self.turns[-1].kind in ("message", "retry"):
            raise Refusal("out_of_turn", _("The narrator is still answering."))
        if raw["kind"] == "say" and not self._left:
            raise Refusal("no_messages", _("You have no messages left. Have the case written."))

    def check(self, request: Request, action: Action) -> None:
        if action["kind"] == "name":
            self._name(action)
        elif action["kind"] == "case" and (faults := self._faults(self._case(action))):
            raise Refusal("invalid", "%(faults)s", faults=" ".join(faults))

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        match action["kind"]:
            case "say":
                return [Turn("message", MAKER, action["text"], audience=(NARRATOR, WRITER))]
            case "retry":
                return [Turn("retry", MAKER, audience=(NARRATOR,))]
            case "reply" | "failure" as kind:
                return [Turn(kind, NARRATOR, action.get("text", ""), audience=(MAKER, WRITER))]
            case "draft":
                data = {"slots": [slot.name for slot in self._slots]}
                return [Turn("draft", MAKER, action.get("text", ""), data, audience=(WRITER,))]
            case "name":
                assert self._slot
                return [self._progress(self._slot, self._name(action), stock=False)]
            case "case":
                return self._deliver(self._signed(self._case(action)), plan=action["plan"])
            case _:
                return [Turn("blank", WRITER)]

    def result(self) -> Result:
        return Result("drafted" if self.last("ready") else "undrafted")

    def voice_of(self, seat: str) -> int:
        return len(AGENTS)

    @property
    def strategy(self) -> Strategy:
        return Strategy(**self.all("orders")[-1].data)

    @property
    def _left(self) -> int:
        """A message is spent only when it has been answered."""
        return MESSAGES - len(self.all("reply"))

    @property
    def _attempt(self) -> int:
        return len(self.all("setback"))

    @property
    def _is_drafting(self) -> bool:
        return len(self.all("draft")) > len(self.all("setback", "ready"))

    @property
    def _theme(self) -> str:
        ideas = [" ".join(turn.text.split()) for turn in self.all("message", "draft") if turn.text]
        return (
            " / ".join(dict.fromkeys(ideas))[-MESSAGES * MESSAGE_LENGTH :] or self.settings.surprise
        )

    @property
    def _names(self) -> dict[str, str]:
        filled = [turn for turn in self.all("progress") if turn.data["attempt"] == self._attempt]
        return {turn.data["slot"]: turn.text for turn in filled}

    @property
    def _casting(self) -> Casting:
        return content.casting(self.settings.language)

    @property
    def _slots(self) -> Sequence[Slot]:
        return self._casting.slots if self.settings.generated else ()

    @property
    def _slot(self) -> Slot | None:
        return next((slot for slot in self._slots if slot.name not in self._names), None)

    def _move(self, *, optional: bool) -> Request:
        # The call for a draft may bring a last idea, which gets no reply.
        last_idea = {"text": Text(MESSAGE_LENGTH, optional=True)} if self._left else {}
        forms = [Form("draft", **last_idea)]
        if self._left and not optional:
            forms.append(Form("say", text=Text(MESSAGE_LENGTH)))
        if self.turns[-1].kind == "failure":
            forms.append(Form("retry"))
        return Request(
            f"move:{len(self.all('message', 'retry', 'draft'))}",
            MAKER,
            tuple(forms),
            prompt="maker",
            optional=optional,
            info={"left": self._left, "messages": MESSAGES},
        )

    def _reply(self) -> Request:
        return Request(
            f"reply:{len(self.all('message', 'retry'))}",
            NARRATOR,
            (Form("reply", text=Text(REPLY_LENGTH)),),
            prompt="talk",
            audience=(MAKER,),
            stream="text",
            fallback={"kind": "failure"},
            info={"left": self._left - 1},
            max_tokens=70 if self.settings.generated else 200,
        )

    def _write(self) -> Request:
        return Request(
            f"case:{self._attempt}",
            WRITER,
            (drafts.DRAFT,),
            prompt="case",
            fallback={"kind": "blank"},
            info={"surprise": self.settings.surprise, "agents": list(AGENTS.values())},
            max_tokens=2500,
        )

    def _fill(self, slot: Slot) -> Request:
        casting = self._casting
        # A model that runs cold would fail the same way again, given the same examples.
        start = self._attempt % len(casting.examples)
        stories = [*casting.examples[start:], *casting.examples[:start]]
        stories.append({"theme": self._theme, **self._names})
        return Request(
            f"slot:{self._attempt}:{slot.name}",
            WRITER,
            (Form("name", text=Text(200)),),
            prompt="slot",
            fallback={"kind": "blank"},
            info={"stories": [casting.exchanges(story) for story in stories]},
            max_tokens=20,
            thinking=False,
        )

    def _name(self, action: Action) -> str:
        assert self._slot
        return self._casting.name_for(self._slot, action["text"], self._names, self._theme)

    def _generate(self) -> Case | None:
        """The theme is tried on other plots, so that a setback tells nothing of this one."""
        try:
            theme = self._casting.theme_of(self._names, self._theme, self.chance("theme"))
            theme = self._casting.with_gossip(theme, self._names)
            check_cases(theme, [LEVEL], seeds=3)
        except ValueError:
            return None
        return generate(theme, LEVEL, self.dealt.get("plot", self.seed), in_order=True)

    def _case(self, action: Action) -> Case:
        return drafts.case_from(action, self.chance("facts", self._attempt))

    def _signed(self, case: Case) -> Case:
        strategy = f"{self.strategy.name}. {self.strategy.instruction}"
        return case.model_copy(update={"language": self.settings.language, "strategy": strategy})

    def _faults(self, case: Case) -> list[str]:
        return list(drafts.faults(self._signed(case), self.strategy.name))

    def _progress(self, slot: Slot, name: str, *, stock: bool) -> Turn:
        data = {"slot": slot.name, "attempt": self._attempt, "stock": stock}
        return Turn("progress", WRITER, name, data, audience=(MAKER,))

    def _setback(self) -> Turn:
        return Turn("setback", data={"left": DRAFTS - self._attempt - 1}, audience=(MAKER,))

    def _deliver(self, case: Case, plan: str = "") -> list[Turn]:
        data = {"title": case.title, "teaser": case.teaser}
        return [
            Turn("case", WRITER, plan, case.model_dump(mode="json")),
            Turn("ready", text=case.situation, data=data, audience=(MAKER,)),
        ]


GAME = Narration
