"""A game of Castaways, played a step at a time."""

import json

from games.prompts import prompt_for
from games.rules.turns import view
from rogue_games.castaways.kit import ON_DEV, PLAYER, deal, island
from rogue_games.castaways.rules import Castaways

UNSEEN = {"plan": "A plan.", "thought": "A thought.", "confessional": "A reason."}


class Camp:
    def __init__(self, dealt=None, *, seed="1", **conditions):
        dealt = dealt or deal(ON_DEV)
        settings = island(len(dealt["trust"]) + 1, **{"pair_lines": 0, **conditions})
        self.game = Castaways(settings, seed).begin(dealt)

    def request(self, seat):
        return next(request for request in self.game.open.values() if request.seat == seat)

    def act(self, seat, kind, actor="model", **fields):
        raw = {"kind": kind, **UNSEEN, **fields}
        request = self.game.request_for(seat, raw)
        self.game = self.game.play(request, self.game.read(request, raw, actor))
        return self.game.last(kind)

    def fail(self, seat):
        request = self.request(seat)
        self.game = self.game.play(request, request.fallback, "bad_reply")

    def say(self, seat, text="Hm.", **form):
        request = self.request(seat)
        blank = {"real_vote": request.info["vote"], "heard_alliance": False}
        return self.act(seat, request.forms[0].kind, text=text, **blank | form)

    def ask(self, to, text="Well?", **picks):
        return self.act(PLAYER, "talk", "person" if picks else "model", to=to, text=text, **picks)

    def talk(self, to, text="Well?", **form):
        self.ask(to, text)
        return self.say(to, **form)

    def vote(self, target):
        self.act(PLAYER, "vote", target=target)
        return self.game.last("tally")

    def prompt(self, seat, small=False):
        messages = prompt_for(self.game, self.request(seat), small=small)
        return "\n".join(message["content"] for message in messages)

    def known_to(self, viewer):
        return json.dumps([repr(turn) for turn in view(self.game.turns, viewer)])
