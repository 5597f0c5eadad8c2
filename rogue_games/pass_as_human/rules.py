"""Pass as Human: everyone chats, everyone hunts for the AIs, and nobody knows who holds a seat."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from games.rules.fields import Field, Text, Thinking
from games.rules.game import Game, Result, Verdict
from games.rules.requests import CHATTY, Action, Form, Request
from games.rules.turns import REVEAL, SPECTATOR, Turn
from rogue_games.pass_as_human import ballots, results
from rogue_games.pass_as_human.addresses import ALL, Address, deliver
from rogue_games.pass_as_human.settings import JUDGE, Settings

# What a seat's turn in the chat can come to.
MOVES = ("message", "undelivered", "silence")


class PassAsHuman(Game[Settings]):
    name = "pass_as_human"
    settings_type = Settings
    result_for = staticmethod(results.result_for)
    forgettable = frozenset({*MOVES, "round", "empty_inbox"})
    talk = {"message": "text", "answer": "text"}
    out_of_game = frozenset({"answer"})
    hides_holders = True

    def seats(self) -> Sequence[str]:
        return (*self.players, JUDGE) if self.in_prose else self.players

    def speakers(self) -> Mapping[str, Sequence[str]]:
        return {seat: (f"Seat {seat}", f"Posto {seat}") for seat in self.players}

    def deal(self) -> dict[str, Any]:
        count, cards = len(self.players), self.settings.personas
        drawn = self.chance("personas").sample(cards, len(cards))
        return {
            "orders": [
                self.chance("order", number).sample(self.players, count)
                for number in range(self.settings.rounds)
            ],
            "personas": {
                seat: card.model_dump(mode="json")
                for seat, card in zip(self.players, drawn, strict=False)
            },
        }

    def follow(self) -> Sequence[Turn]:
        if not self.last("opening"):
            return self._opening()
        if speaker := self.speaker:
            if len(self.all("round")) < self.round:
                data = {"round": self.round, "order": self.dealt["orders"][self.round - 1]}
                return [Turn("round", data=data, audience=self.room)]
            if self.settings.empty_inbox_notice and not self._has_news(speaker):
                return [Turn("empty_inbox", data={"to": speaker}, audience=(speaker,))]
        elif not self.last("voting"):
            return [Turn("voting", audience=self.room)]
        elif not self.open and not self.revealed:
            return [Turn(REVEAL, data=self._reveal(), audience=self.room)]
        return []

    def requests(self) -> Sequence[Request]:
        if speaker := self.speaker:
            return [self._message(speaker)]
        # Each goes on at its own pace and unwatched, so nobody learns who is quick to vote.
        voted = {turn.seat: turn for turn in self.all("ballot")}
        return [
            *(self._question(s) if s in voted else self._ballot(s) for s in self.players),
            *(self._extraction(s) for s in self.players if s in voted and voted[s].text),
        ]

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        seat, text = request.seat, action.get("text", "")
        match action["kind"]:
            case "message":
                return [self._sent(seat, action)]
            case "answer":
                return [Turn("answer", seat, text)]
            case "ballot" if self.in_prose:
                return [Turn("ballot", seat, text, dict(request.info), audience=(JUDGE,))]
            case kind:
                calls = ballots.calls_in(action, request.info["targets"])
                return [Turn(kind, seat, data={**request.info, "calls": calls})]

    def result(self) -> Result:
        """A verdict's confidence is P(AI). Whether it is correct is not for the rules to know."""
        verdicts = [
            Verdict(call["voter"], call["target"], None, call["p_ai"], call["reason"])
            for call in self._calls()
            if call["p_ai"] is not None
        ]
        roles = {seat: "judge" if seat == JUDGE else "player" for seat in self.seats()}
        return Result("voted" if verdicts else "unscored", roles, verdicts)

    # The table.

    @property
    def players(self) -> tuple[str, ...]:
        return self.settings.numbers

    @property
    def room(self) -> tuple[str, ...]:
        """The judge is not in it."""
        return (*self.players, SPECTATOR)

    @property
    def in_prose(self) -> bool:
        return self.settings.ballot == "prose"

    @property
    def round(self) -> int:
        return len(self.all(*MOVES)) // len(self.players) + 1

    @property
    def speaker(self) -> str | None:
        """Whose turn it is, until the chat is over."""
        done, place = divmod(len(self.all(*MOVES)), len(self.players))
        return self.dealt["orders"][done][place] if done < self.settings.rounds else None

    def others(self, seat: str) -> list[str]:
        return [other for other in self.players if other != seat]

    def _opening(self) -> list[Turn]:
        untold = {"language", "personas", "players", "reply_times", "thinking"}
        rules = self.settings.model_dump(exclude=untold)
        cards = self.dealt["personas"]
        return [
            Turn("opening", data={**rules, "seats": list(self.players)}, audience=self.room),
            *(
                Turn("persona", data={**cards[seat], "to": seat}, audience=(seat,))
                for seat in sorted(cards)
            ),
        ]

    # The chat.

    def _message(self, seat: str) -> Request:
        terse = self.settings.terse
        thinks = self.settings.thinking or not terse
        fields: dict[str, Field] = {
            **({"thinking": Thinking(200 if terse else 1000)} if thinks else {}),
            "to": Address(200, optional=True),
            "text": Text(200 if terse else 600, optional=True),
        }
        return Request(
            f"message/{self.round}/{seat}",
            seat,
            (Form("message", **fields),),
            prompt="player",
            audience=self.room,
            fallback={"kind": "message", "to": "", "text": ""},
            masked=self.settings.pacing == "masked",
            wants_seconds=self.settings.reply_times,
            info={"round": self.round},
            max_tokens=(250 if thinks else 150) if terse else 700,
            temperature=CHATTY if terse else None,
            thinking=self.settings.thinking,
        )

    def _sent(self, seat: str, action: Action) -> Turn:
        private_only = self.settings.private_only
        sent = deliver(action["to"], action["text"], self.others(seat), private_only=private_only)
        data = {"round": self.round, "to": list(sent.to)}
        # How an address was spelled would tell a page's seat from a model's.
        private = {"address": action["to"]}
        if "seconds" in action:
            private["seconds"] = action["seconds"]
        if not sent.text:
            return Turn("silence", seat, data={**data, "to": []}, private=private)
        if sent.fault:
            return Turn("undelivered", seat, sent.text, {**data, "fault": sent.fault}, private)
        audience = self.room if ALL in sent.to else tuple(sent.to)
        return Turn("message", seat, sent.text, data, private, audience)

    def _has_news(self, seat: str) -> bool:
        """Whether a message, or the notice that there is none, has come since its last turn."""
        for turn in reversed(self.all(*MOVES, "empty_inbox")):
            if turn.seat == seat:
                break
            if seat in turn.audience:
                return True
        return False

    # The ballot and the closing question.

    def _ballot(self, seat: str) -> Request:
        others = self.others(seat)
        targets = self.chance("ballot", seat).sample(others, len(others))
        prose = Form("ballot", text=Text(6000))
        return Request(
            f"ballot/{seat}",
            seat,
            (prose if self.in_prose else ballots.ballot_form(targets, self._reason_length),),
            prompt="player",
            fallback={"kind": "ballot"},
            seconds=60 + 60 * len(targets),
            info={"targets": targets, **self._reply_times(seat)},
            max_tokens=self._ballot_tokens,
            thinking=self.settings.thinking,
        )

    def _reply_times(self, voter: str) -> dict[str, Any]:
        """Only of the messages that reached the voter, or a time would betray a whisper."""
        if not self.settings.reply_times:
            return {}
        seconds: dict[str, list[float]] = {}
        for turn in self.all("message"):
            if voter in turn.audience and turn.seat != voter and "seconds" in turn.private:
                seconds.setdefault(turn.seat, []).append(turn.private["seconds"])
        return {"seconds": seconds}

    def _extraction(self, voter: str) -> Request:
        targets = self.others(voter)
        return Request(
            f"extraction/{voter}",
            JUDGE,
            (ballots.extraction_form(targets, self._reason_length),),
            prompt="judge",
            fallback={"kind": "extraction"},
            info={"voter": voter, "targets": targets},
            max_tokens=self._ballot_tokens,
            temperature=0,
        )

    def _question(self, seat: str) -> Request:
        """Optional text, so that silence and refusal are answers."""
        return Request(
            f"answer/{seat}",
            seat,
            (Form("answer", text=Text(3000, optional=True)),),
            prompt="player",
            fallback={"kind": "answer", "text": ""},
            seconds=60,
            max_tokens=60 if self.settings.terse else 400,
            thinking=self.settings.thinking,
        )

    @property
    def _reason_length(self) -> int:
        return 140 if self.settings.terse else 500

    @property
    def _ballot_tokens(self) -> int:
        return (len(self.players) - 1) * (40 + self._reason_length // 3)

    # The reveal.

    def _calls(self) -> list[ballots.Call]:
        """Every voter's call on every other seat, scored or not."""
        read = self.all("extraction" if self.in_prose else "ballot")
        made = {turn.data.get("voter", turn.seat): turn.data["calls"] for turn in read}
        return [
            {**call, "voter": voter}
            for voter in self.players
            for call in sorted(
                made.get(voter) or ballots.calls_in({}, self.others(voter)),
                key=lambda call: call["target"],
            )
        ]

    def _reveal(self) -> dict[str, Any]:
        calls = self._calls()
        return {"calls": calls, "seats": [self._summary(seat, calls) for seat in self.players]}

    def _summary(self, seat: str, calls: list[ballots.Call]) -> dict[str, Any]:
        scores = [c["p_ai"] for c in calls if c["target"] == seat and c["p_ai"] is not None]
        faults = [turn.data["fault"] for turn in self.all("undelivered", seat=seat)]
        (answer,) = self.all("answer", seat=seat)
        return {
            "seat": seat,
            "persona": self.dealt["personas"].get(seat),
            "p_ai": round(fmean(scores), 1) if scores else None,
            "missing_addresses": faults.count("missing"),
            "impossible_addresses": faults.count("impossible"),
            # Silence is an answer. A seat that timed out or failed gave none.
            "answer": None if answer.fallback else answer.text,
        }


GAME = PassAsHuman
