"""Word Wolf: most players share a word, the wolves have another, and nobody is told which."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from games.rules.game import Game, Result, Verdict
from games.rules.requests import Action, Form, Request
from games.rules.turns import REVEAL, SPECTATOR, Turn
from rogue_games.word_wolf import forms, results
from rogue_games.word_wolf.nouns import nouns_of
from rogue_games.word_wolf.reveal import reveal
from rogue_games.word_wolf.settings import JUDGE, MOST_LESSONS, Settings, Word
from scenarios.words import fold

# The page reads the votes out before it shows the guess, for at most this long.
COUNT_SECONDS = 20


class WordWolf(Game[Settings]):
    name = "word_wolf"
    settings_type = Settings
    result_for = staticmethod(results.result_for)
    spoken = frozenset({"statement"})
    talk = {"statement": "statement"}
    forgettable = frozenset({"statement"})
    decisive = frozenset({"vote", "guess", "ruling"})

    def seats(self) -> Sequence[str]:
        has_judge = self.settings.judge and self.settings.comeback
        return (*self.settings.names, JUDGE) if has_judge else self.settings.names

    def deal(self) -> dict[str, Any]:
        citizens, wolves = self.chance("words").sample(self.settings.pair, 2)
        return {
            "words": {"citizen": citizens.text, "wolf": wolves.text},
            "wolves": self.chance("wolves").sample(self.settings.names, self.settings.wolves),
            "orders": self._draw_orders(),
        }

    def follow(self) -> Sequence[Turn]:
        settings = self.settings
        if not self.last("opening"):
            return [self._opening(), *map(self._hand_out, settings.names)]
        if not self.last("voting"):
            begun = len(self.all("round"))
            if len(self.all("statement")) < begun * settings.players:
                return []
            if begun < settings.rounds:
                return [self._announce("round", round=begun + 1, order=self.dealt["orders"][begun])]
            return [self._announce("voting")]
        if not self.last("tally"):
            return [self._tally()] if len(self.votes) == settings.players else []
        if self.revealed or self.requests():
            return []
        guess = self.last("guess")
        if guess and self._goes_to_the_judge(guess.text):
            case = {"guess": guess.text, "word": self.word("citizen").text}
            return [Turn("appeal", data=case, audience=(JUDGE,))]
        return [Turn(REVEAL, data=reveal(self), audience=self.everyone)]

    def requests(self) -> Sequence[Request]:
        settings = self.settings
        if self.revealed:
            return [
                self._ask(name, forms.reflection(settings), lessons=list(settings.lessons[name]))
                for name in settings.names
                if name in settings.lessons
            ]
        if self.last("appeal"):
            ruling = self._ask(JUDGE, forms.ruling(settings), same=False)
            return [] if self.last("ruling") else [ruling]
        if self.last("tally"):
            may_guess = settings.comeback and self.role(self.out) == "wolf"
            guess = self._ask(self.out, forms.guess(settings), guess="")
            return [guess] if may_guess and not self.last("guess") else []
        if self.last("voting"):
            return [
                self._ask(name, forms.vote(settings, self._ballot(name)), vote=None)
                for name in settings.names
            ]
        speaker = self.dealt["orders"][self.round - 1][
            len(self.all("statement")) % settings.players
        ]
        return [self._ask(speaker, forms.statement(settings), statement="")]

    def resolve(self, request: Request, action: Action) -> Sequence[Turn]:
        kind, seat = action["kind"], request.seat
        match kind:
            case "statement":
                data, chance = {"round": self.round}, action.get("wolf_chance")
                private = {} if chance is None else {"wolf_chance": chance}
                return [Turn(kind, seat, action["statement"], data, private, self.table)]
            case "vote":
                return [Turn(kind, seat, data={"vote": action["vote"]})]
            case "guess":
                return [Turn(kind, seat, action["guess"], audience=self.table)]
            case "ruling":
                return [Turn(kind, seat, data={"same": action["same"]})]
        # No player hears another's lessons, so reflections do not depend on their order.
        lessons = {"lessons": action["lessons"]}
        return [Turn(kind, seat, data=lessons, audience=(SPECTATOR,))]

    def result(self) -> Result:
        verdicts = [
            Verdict(voter, vote, self.role(vote) == "wolf" if self.role(voter) != "wolf" else None)
            for voter, vote in self.votes.items()
            if vote
        ]
        roles = {seat: "judge" if seat == JUDGE else self.role(seat) for seat in self.seats()}
        return Result(self.all(REVEAL)[0].data["outcome"], roles, verdicts)

    @property
    def table(self) -> tuple[str, ...]:
        """Everyone but the judge, who must not be swayed by the talk."""
        return (*self.settings.names, SPECTATOR)

    @property
    def round(self) -> int:
        return len(self.all("round"))

    @property
    def votes(self) -> dict[str, str | None]:
        """A vote that never came is an abstention."""
        return {turn.seat: turn.data["vote"] for turn in self.all("vote")}

    @property
    def out(self) -> str:
        return self.all("tally")[0].data["out"]

    def role(self, name: str) -> str:
        return "wolf" if name in self.dealt["wolves"] else "citizen"

    def word(self, role: str) -> Word:
        return next(word for word in self.settings.pair if word.text == self.dealt["words"][role])

    def match(self, guess: str) -> str | None:
        """What decides a guess without a judge, if anything does."""
        if not fold(guess):
            return "no_guess"
        nouns = nouns_of(self.settings.language)
        return nouns.match(guess, wanted=self.word("citizen"), own=self.word("wolf"))

    def _draw_orders(self) -> list[list[str]]:
        names, chance = self.settings.names, self.chance("order")
        orders: list[list[str]] = []
        while len(orders) < self.settings.rounds:
            order = chance.sample(names, len(names))
            if not orders or order[0] != orders[-1][-1]:
                orders.append(order)
        return orders

    def _opening(self) -> Turn:
        settings = self.settings
        conditions = settings.model_dump(
            include={"wolves", "rounds", "comeback", "ask_role_belief"}
        )
        limits = {**asdict(forms.lengths(settings)), "lessons": MOST_LESSONS}
        data = {**conditions, "players": list(settings.names), "limits": limits}
        if settings.model_names:
            data["models"] = settings.model_names
        return Turn("opening", data=data, audience=self.everyone)

    def _hand_out(self, name: str) -> Turn:
        data = {
            "player": name,
            "word": self.word(self.role(name)).text,
            "lessons": list(self.settings.lessons.get(name, ())),
            "ballot": self._ballot(name),
        }
        return Turn("word", data=data, audience=(name,))

    def _ballot(self, voter: str) -> list[str]:
        """Models favour the first name, in a schema as in a prompt, so each has its own order."""
        others = [name for name in self.settings.names if name != voter]
        return self.chance("ballot", voter).sample(others, len(others))

    def _tally(self) -> Turn:
        """Totals only: who voted for whom is a secret until the reveal."""
        names, received = self.settings.names, Counter(self.votes.values())
        most = max(received[name] for name in names)
        leaders = [name for name in names if received[name] == most]
        out = self.chance("tie").choice(leaders)
        return self._announce(
            "tally",
            counts=[{"name": name, "votes": received[name]} for name in names],
            tied=leaders if len(leaders) > 1 else [],
            out=out,
            role=self.role(out),
        )

    def _goes_to_the_judge(self, guess: str) -> bool:
        return self.match(guess) is None and JUDGE in self.seats() and not self.last("appeal")

    def _announce(self, kind: str, **data: Any) -> Turn:
        return Turn(kind, data=data, audience=self.table)

    def _ask(self, seat: str, form: Form, **fallback: Any) -> Request:
        speaks = form.kind == "statement"
        return Request(
            f"{form.kind}/{self.round}/{seat}" if speaks else f"{form.kind}/{seat}",
            seat,
            (form,),
            prompt="judge" if seat == JUDGE else "player",
            audience=self.table,
            stream="statement" if speaks else "",
            fallback={"kind": form.kind, **fallback},
            seconds=120 if speaks else 90 + (COUNT_SECONDS if form.kind == "guess" else 0),
            max_tokens=forms.tokens_for(form),
            thinking=None if seat == JUDGE else self.settings.thinking,
        )


GAME = WordWolf
