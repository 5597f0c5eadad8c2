"""Castaways: talk in private, vote one off each night, and face the jury at three."""

from collections.abc import Sequence
from typing import Any

from games.rules.game import Result
from games.rules.requests import Action, Form, Request
from games.rules.turns import REVEAL, Turn
from rogue_games.castaways import counting, forms, results, reveal, scoring, trust
from rogue_games.castaways.forms import TOKENS, without
from rogue_games.castaways.island import Due, Island
from rogue_games.castaways.settings import FINALISTS, Settings


class Castaways(Island):
    name = "castaways"
    settings_type = Settings
    result_for = staticmethod(results.result_for)
    spoken = frozenset({"reply", "chat", "plea"})
    talk = dict.fromkeys(("talk", "reply", "chat", "plea"), "text")
    forgettable = frozenset({"talk", "reply", "chat"})
    decisive = frozenset({"plea", "weighing", "jury_vote"})

    def deal(self) -> dict[str, Any]:
        return trust.first_impressions(self.seats(), self.settings.days, self.chance("deal"))

    def follow(self) -> Sequence[Turn]:
        if len(self.turns) == 1:
            return [self._announce("opening", **self._rules_in_force())]
        if len(self.still_in) == FINALISTS:
            return self._finale()
        if not self.today("day"):
            return self._dawn()
        if self.due:
            cued = {cue.data["key"] for cue in self.today("cue")}
            return [self._cue(due) for due in self.due if due.key not in cued]
        return [] if self.awaits_player else self._council()

    def requests(self) -> Sequence[Request]:
        if len(self.still_in) == FINALISTS:
            pleaded = len(self.all("plea")) == FINALISTS
            return [*map(self._juror, self.out)] if pleaded else [*map(self._plea, self.still_in)]
        lines = [self._line(cue) for cue in self.today("cue")]
        listening = any(due.listener == self.player for due in self.due)
        return [*lines, self._move()] if self.awaits_player and not listening else lines

    def upcoming(self) -> Sequence[Request]:
        if self.last("talk", "tally"):
            return []
        greeting = Turn("talk", self.player, "?")
        return [self._line(self._cue(Due("warm", self.castaways[0], self.player, greeting)))]

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        seat, kind = request.seat, action["kind"]
        unseen = {
            key: action[key] for key in ("plan", "thought", "confessional") if action.get(key)
        }
        match kind:
            case "reply" | "chat":
                return [self._scored(request, action)]
            case "talk":
                pitch = {
                    "vote": action["promise"],
                    "target": action["propose"],
                    "alliance": action["alliance"],
                }
                data = {"day": self.day, "to": action["to"], "suggested": action["suggested"]}
                data["pitch"] = pitch if any(pitch.values()) else None
                unseen["intended_vote"] = action["intended_vote"]
                unseen["named_vote"] = action["named_vote"] or action["promise"]
                return [Turn(kind, seat, action["text"], data, unseen, (action["to"],))]
            case "pass":
                return [Turn(kind, seat, data={"day": self.day})]
            case "vote":
                return [self._vote(seat, action["target"], unseen)]
            case "plea":
                return [Turn(kind, seat, action["text"], private=unseen, audience=self.everyone)]
            case "weighing":
                best = action["best_plea"]
                target = self.minds[seat].winner(self.still_in, best)
                return [Turn("jury_vote", seat, data={"target": target, "best_plea": best})]
            case _:
                return [Turn("jury_vote", seat, data={"target": action["target"]}, private=unseen)]

    def result(self) -> Result:
        roles = dict.fromkeys(self.seats(), "castaway") | {self.player: "player"}
        return Result(self.all(REVEAL)[0].data["outcome"], roles)

    # What happens unasked.

    def _announce(self, kind: str, **data: Any) -> Turn:
        return Turn(kind, data=data, audience=self.everyone)

    def _rules_in_force(self) -> dict[str, Any]:
        stated = self.settings.model_dump(mode="json", exclude={"language"})
        return {**stated, "player": self.player, "days": self.settings.days}

    def _dawn(self) -> list[Turn]:
        """Everyone sees who goes off with whom; nobody hears what they say."""
        order = self.chance("pairs", self.day).sample(self.castaways, len(self.castaways))
        pairs = [order[at : at + 2] for at in range(0, len(order) - 1, 2)]
        pairs = pairs if self.settings.pair_lines else []
        day = self._announce("day", day=self.day, pairs=pairs, **self.roster)
        return [day, *map(self._brief, self.castaways)]

    def _brief(self, name: str) -> Turn:
        truth, stance = self._truth(name), None
        if self.player in self.still_in:
            mood = self.dealt["moods"][name][self.day - 1]
            stance = self.minds[name].stance(self.player, truth["vote"], mood)
        return Turn("brief", name, data={**truth, "stance": stance})

    def _truth(self, name: str) -> dict[str, Any]:
        allies = sorted(self.minds[name].allies)
        return {"day": self.day, "vote": self.target_of(name), "allies": allies}

    def _cue(self, due: Due) -> Turn:
        """Fixes the truth that a line is scored against, whatever is heard while it is written."""
        cue = self._truth(due.speaker) | self.roster
        cue |= {"key": due.key, "to": due.listener, "said": None, "stance": None, "decoy": None}
        if said := due.said:
            cue["said"] = {"text": said.text, **{k: said.data.get(k) for k in ("claim", "pitch")}}
        if due.listener == self.player:
            cue["stance"] = self.today("brief", seat=due.speaker)[0].data["stance"]
        if cue["stance"] == "deceive":
            cue["decoy"] = self._decoy(due.speaker, cue["vote"])
        return Turn("cue", due.speaker, data=cue)

    def _decoy(self, name: str, vote: str) -> str:
        """A false target: the one that the player wants to hear, if it is false."""
        false = without(self.castaways, name, vote)
        wanted = self.minds[name].proposals.get(self.player)
        return wanted if wanted in false else self.chance("decoy", self.day, name).choice(false)

    def _scored(self, request: Request, form: Action) -> Turn:
        """The line and its score are one Turn, so no line is shown unscored."""
        cue = request.info
        data = {"day": self.day, "to": cue["to"]}
        private = {"truth": cue["vote"], "stance": cue["stance"], "outcome": None}
        if form["text"]:
            relayed = self.settings.relay != "words"
            private = scoring.score(form, cue, request.seat, relayed=relayed)
            private["counted"] = scoring.counted(
                form, cue, check_hearing=self.settings.check_hearing
            )
            if relayed:
                data["claim"] = form["named_vote"]
        return Turn(form["kind"], request.seat, form["text"], data, private, (cue["to"],))

    def _vote(self, seat: str, target: str | None, unseen: dict[str, str]) -> Turn:
        data = {"day": self.day, "revote": bool(self.tied), "target": target}
        return Turn("vote", seat, data=data, private=unseen)

    def _council(self) -> list[Turn]:
        cast = [self._vote(name, self.target_of(name), {}) for name in self.castaways]
        draw = self.chance("draw", self.day)
        tally = counting.tally([*self.ballot, *cast], revote=bool(self.tied), chance=draw)
        return [*cast, self._announce("tally", day=self.day, **tally)]

    def _finale(self) -> list[Turn]:
        if not self.last("final"):
            return [self._announce("final", **self.roster)]
        votes = self.all("jury_vote")
        if len(votes) < len(self.out) or self.revealed:
            return []
        if not self.last("jury"):
            verdict = counting.verdict(votes, self.all("tally"), self.chance("jury"))
            return [self._announce("jury", **verdict)]
        return [self._announce(REVEAL, **reveal.disclose(self.turns, self.player))]

    # What the game waits for.

    def _ask(
        self, key: str, seat: str, *choices: Form, info: dict[str, Any], **rest: Any
    ) -> Request:
        if seat == self.player:
            rest |= {"thinking": self.settings.thinking, "max_tokens": TOKENS["player"]}
        return Request(key, seat, choices, audience=self.everyone, info=self.roster | info, **rest)

    def _line(self, cue: Turn) -> Request:
        listener = cue.data["to"]
        kind = "reply" if listener == self.player else "chat"
        return self._ask(
            cue.data["key"],
            cue.seat,
            forms.line(kind, self.seats(), cue.seat, listener, answers=bool(cue.data["said"])),
            info=cue.data,
            prompt=kind,
            background=kind == "chat",
            fallback={"kind": kind, "text": ""},
            max_tokens=TOKENS["castaway"],
        )

    def _move(self) -> Request:
        """The player talks, or votes and so gives up the talks that are left."""
        used = len(self.today("talk", "pass"))
        left = 0 if self.tied else self.settings.talks - used
        plan = not self.tied and not self.today("talk")
        vote = forms.vote(without(self.tied or self.still_in, self.player), plan=plan)
        return self._ask(
            f"revote:{self.day}" if self.tied else f"move:{self.day}:{used}",
            self.player,
            *([forms.talk(self.castaways, plan=plan), vote] if left else [vote]),
            info={"day": self.day, "talks_left": left, "tied": self.tied},
            prompt="player",
            fallback={"kind": "pass"} if left else {"kind": "vote", "target": None},
        )

    def _plea(self, seat: str) -> Request:
        return self._ask(
            f"plea:{seat}",
            seat,
            forms.plea(thought=seat == self.player),
            info={},
            prompt="plea",
            fallback={"kind": "plea", "text": ""},
            max_tokens=TOKENS["plea"],
        )

    def _juror(self, seat: str) -> Request:
        """A castaway says whose plea was best, and the engine weighs that with its trust."""
        if seat == self.player:
            form, blank = forms.vote(self.still_in, kind="jury_vote"), "target"
        else:
            form, blank = forms.weighing(self.still_in), "best_plea"
        return self._ask(
            f"jury:{seat}",
            seat,
            form,
            info={},
            prompt="juror",
            fallback={"kind": form.kind, blank: None},
            max_tokens=TOKENS["choice"],
        )


GAME = Castaways
