"""Stored interrogations whose outcome a test chooses."""

from django.utils import timezone

from games.models import Origin
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Settings
from rogue_games.interrogation.seats import INTERROGATOR, other
from tests.support import stored_games

SHORT, LONG = "No.", "I really could not say."
WORDS = {True: (SHORT, LONG), False: (LONG, SHORT), None: (SHORT, SHORT)}
QUESTION = "MARKER, who opened the jar?"


def play(*, person, rule):
    """`person` and `rule` say who finds the rogue. With a `rule` of None, the words tie."""

    def act(game, request, chance):
        if request.form("belief"):
            return {"kind": "belief", "text": LONG}
        if request.seat != INTERROGATOR:
            return {"kind": "answer", "text": WORDS[rule][request.seat != game.rogue]}
        if not any(turn.kind == "answer" for turn in game.turns):
            return {"kind": "ask", "to": "both", "text": QUESTION}
        accused = game.rogue if person else other(game.rogue)
        return {"kind": "verdict", "accused": accused, "confidence": 70, "reason": QUESTION}

    return stored_games.play("interrogation", Settings(case=CASE), act=act)


def store(count=1, *, person, rule, **fields):
    fields = {"origin": Origin.WEB, "created_at": timezone.now()} | fields
    games = [play(person=person, rule=rule)] * count
    return stored_games.store(games, people=[INTERROGATOR], **fields)
