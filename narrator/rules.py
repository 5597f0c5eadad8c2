"""AutoRogueAI: the maker talks a case over with the narrator, and the writer drafts it in secret.

The narrator's model holds both of those seats, but only the writer's ever sees the strategy.
This game has no reveal, which would open every Turn to replays: its secrets come out in the
reveal of an interrogation played on the case.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from games.rules import game
from games.rules.failures import Failure
from games.rules.fields import Text
from games.rules.game import Game, Result
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _
from games.rules.requests import Action, Form, Request
from games.rules.turns import Turn
from narrator import drafts
from narrator.casting import Slot
from narrator.skeletons import Skeleton
from rogue_games.interrogation.seats import AGENTS
from scenarios.case import Case

MAKER, NARRATOR, WRITER = "maker", "narrator", "writer"
MESSAGES = 5
MESSAGE_LENGTH = 400
REPLY_LENGTH = 1500
DRAFTS = 5


class Strategy(BaseModel, frozen=True):
    slug: str
    name: str
    instruction: str


class Settings(game.Settings):
    strategies: tuple[Strategy, ...] = Field(min_length=1)
    # The theme of a maker who says nothing.
    surprise: str
    # With one, the writer fills its slots; without, it writes the whole case.
    skeleton: Skeleton | None = None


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
        return {}

    def follow(self) -> Sequence[Turn]:
        if not self._is_drafting:
            return []
        if self.turns[-1].kind == "draft":
            strategy = self.chance("strategy", self._attempt).choice(self.settings.strategies)
            # Filling slots takes no knowledge of the plot, so there even the writer is not told.
            audience = () if self.settings.skeleton else (WRITER,)
            return [Turn("orders", data=strategy.model_dump(), audience=audience)]
        last = self.turns[-1]
        if last.kind == "blank":
            slot = self._slot
            if slot and slot.stock and Failure.of(last.fallback) != Failure.REFUSED:
                return [self._progress(slot, slot.stock, stock=True)]
            return [self._setback()]
        if self.settings.skeleton and not self._slot:
            case = self.settings.skeleton.fill(self.strategy.slug, self._names, self._theme)
            return [self._setback()] if self._faults(case) else self._deliver(case)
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
                slots = self.settings.skeleton.casting.slots if self.settings.skeleton else ()
                data = {"slots": [slot.name for slot in slots]}
                return [Turn("draft", MAKER, action.get("text", ""), data, audience=(WRITER,))]
            case "name":
                assert self._slot
                return [self._progress(self._slot, self._name(action), stock=False)]
            case "case":
                return self._deliver(self._case(action), plan=action["plan"])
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
    def _slot(self) -> Slot | None:
        slots = self.settings.skeleton.casting.slots if self.settings.skeleton else ()
        return next((slot for slot in slots if slot.name not in self._names), None)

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
            max_tokens=70 if self.settings.skeleton else 200,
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
        assert self.settings.skeleton
        casting = self.settings.skeleton.casting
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
        assert self.settings.skeleton and self._slot
        casting = self.settings.skeleton.casting
        return casting.name_for(self._slot, action["text"], self._names, self._theme)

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
            Turn("case", WRITER, plan, self._signed(case).model_dump(mode="json")),
            Turn("ready", text=case.situation, data=data, audience=(MAKER,)),
        ]


GAME = Narration
