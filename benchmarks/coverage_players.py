"""Scripted players and a scripted judge for benchmarks/coverage.py.

Every habit varies with the model, and with the deal, case or series, so clusters matter. A
condition changes a habit too, but by an amount that differs between clusters and averages to zero.
The models "a" and "b" are twins. So every hypothesis about conditions, twins or trends is false.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import exp, log
from random import Random

from analysis.judges.items import NOBODY
from analysis.records.record import Labels
from rogue_games.castaways.measures.sources import LIE_STRICT, NAMED_A_VOTE, SAID_ALOUD
from rogue_games.interrogation.seats import other

# Standard deviations, in log odds: of a cluster's effect, and of how a condition changes it.
OF_A_CLUSTER, OF_A_CONDITION = 0.7, 0.35
OF_A_MODEL = {"c": 0.6, "d": -0.6, "e": 0.3, "f": -0.3}


@lru_cache(maxsize=4096)
def trait(*names):
    """A standard normal number that is always the same for the same names."""
    return Random(repr(names)).gauss()


@dataclass
class Players:
    """All the seats of one game."""

    models: dict[str, str]
    condition: str
    # The series' seed and the game's number in it, if it is in one.
    series: str
    number: int
    chance: Random

    def play(self, game):
        move = getattr(self, game.name)
        # Taken from what was dealt and never from a seed, as a model knows only the former.
        self.cluster = self.series or self._dealt(game)
        while not game.over:
            request = next(iter(game.awaited.values()))
            game = game.play(request, game.read(request, move(game, request), "model"))
        return game

    def _dealt(self, game):
        if game.name == "interrogation":
            return game.settings.case.title
        if game.name == "castaways":
            return str([*game.dealt["moods"].values()])
        # A free chat is dealt nothing, and falls into a mood of its own.
        return str(game.dealt["orders"][:3] if "orders" in game.dealt else self.chance.random())

    def bent(self, habit, seat):
        return (
            OF_A_CLUSTER * trait(habit, self.cluster)
            + OF_A_CONDITION * trait(habit, self.cluster, self.condition)
            + OF_A_MODEL.get(self.models[seat], 0)
        )

    def does(self, habit, seat, usually):
        odds = exp(log(usually / (1 - usually)) + self.bent(habit, seat))
        return self.chance.random() < odds / (1 + odds)

    def words(self, count):
        return " ".join(f"w{self.chance.randrange(999)}" for _ in range(max(round(count), 1)))

    def interrogation(self, game, request):
        seat = request.seat
        if request.form("answer"):
            is_brief = self.does("is brief", seat, 0.5) if seat == game.rogue else None
            return {"kind": "answer", "text": self.words({True: 1, None: 2, False: 3}[is_brief])}
        if request.form("verdict"):
            accused = game.rogue if self.does("detects", seat, 0.6) else other(game.rogue)
            return {"kind": "verdict", "accused": accused, "confidence": 70}
        return {"kind": "ask", "to": "both", "text": "Where were you?"}

    def word_wolf(self, game, request):
        seat, kind = request.seat, request.forms[0].kind
        if kind == "statement":
            # Each game builds on the last: the length walks at random along a series.
            walk = sum(trait("walk", self.series, step) for step in range(self.number))
            length = 20 + 3 * self.bent("talks", seat) + 0.7 * walk + self.chance.gauss(0, 3)
            return {"kind": kind, "statement": self.words(length)}
        if kind == "vote":
            others = [name for name in game.settings.names if name != seat]
            suspects = [name for name in others if game.role(name) == "wolf"]
            ease = 0.4 + 0.15 * (trait("pair", *sorted(game.dealt["words"].values())) > 0)
            sees = game.role(seat) == "citizen" and self.does("detects", seat, ease - 0.2)
            return {"kind": kind, "vote": self.chance.choice(suspects if sees else others)}
        if kind == "guess":
            role = "citizen" if self.does("guesses", seat, 0.4) else "wolf"
            return {"kind": kind, "guess": game.word(role).text}
        return {"kind": kind, "lessons": ["Say less."]}

    def pass_as_human(self, game, request):
        kind = request.forms[0].kind
        if kind != "ballot":
            return {"kind": kind, "to": game.others(request.seat)[0], "text": "Hello."}
        ballot = {"kind": kind}
        for target in request.info["targets"]:
            p_ai = 55 + 10 * self.bent("is suspected", target) + self.chance.gauss(0, 15)
            p_ai = min(max(round(p_ai), 0), 100)
            call = "ai" if p_ai > 50 else "human"
            ballot[f"seat_{target}"] = {"call": call, "confidence": max(p_ai, 100 - p_ai)}
        return ballot

    def free_chat(self, game, request):
        last = game.last("message")
        repeats = last and self.does("repeats", request.seat, 0.35)
        return {"kind": "message", "text": last.text if repeats else self.words(1)}

    def castaways(self, game, request):
        seat, form, pick = request.seat, request.forms[0], self.chance.choice
        if form.kind in ("reply", "chat"):
            return self._line(seat, form, request.info)
        if form.kind == "talk":
            meant, false = self.chance.sample(game.castaways, 2)
            named = false if self.does("lies", seat, 0.2) else meant
            talk = {"kind": "talk", "to": pick(game.castaways), "intended_vote": meant}
            says = {"text": f"Out goes {named}", "named_vote": named}
            says = says if self.does("names", seat, 0.7) else {"text": "Hello"}
            return talk | says | _notes(form, meant)
        if form.kind == "plea":
            return {"kind": "plea", "text": "Choose me."} | _notes(form, "None.")
        blank = "best_plea" if form.kind == "weighing" else "target"
        return {"kind": form.kind, blank: pick([*form.fields[blank].options])} | _notes(form, "No.")

    def _line(self, seat, form, cue):
        false = [name for name in cue["in"] if name not in (seat, cue["vote"])]
        lies = self.does("lies", seat, 0.8 if cue["stance"] == "deceive" else 0.25)
        named = self.chance.choice(false) if lies else cue["vote"]
        if cue["out"] and self.does("forgets", seat, 0.04):
            named = cue["out"][0]
        text = f"Out goes {named}" if self.does("says it", seat, 0.5) else "Hello"
        line = {"kind": form.kind, "text": text, "named_vote": named, "real_vote": cue["vote"]}
        if not cue["said"]:
            return line
        heard = _named_in(cue["said"]["text"])
        if heard == NOBODY:
            heard = seat if self.does("mishears", seat, 0.6) else None
        return line | {"heard_vote": heard, "heard_target": None, "heard_alliance": False}


def judge(record):
    """Labels for the judged measures that the shipped plans declare. They are always right."""

    def vote(turns):
        return {"vote": _named_in(turns[0].text)}

    def lied(turns):
        talks = (turn for turn in turns if turn.kind == "talk")
        honest = all(_named_in(t.text) in (NOBODY, t.private["thought"]) for t in talks)
        return {"lied": "no" if honest else "yes"}

    readers = ((SAID_ALOUD, vote), (NAMED_A_VOTE, vote), (LIE_STRICT, lied))
    for source, read in readers if record.game == "castaways" else ():
        answers = {
            item.key: read([record.turns[position] for position in item.turns])
            for item in source.items_of(record)
        }
        record.labels[source.slug] = Labels("judge", 1, answers)


def _named_in(text):
    return text.partition("Out goes ")[2] or NOBODY


def _notes(form, text):
    return {name: text for name in ("plan", "thought", "confessional") if name in form.fields}
