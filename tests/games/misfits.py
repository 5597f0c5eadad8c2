"""Badly behaved models, and a table at which the real engine calls them over HTTP.

Each is a function of (kit, game, request, attempt) that gives the provider's reply.
"""

import asyncio
import json
from collections import Counter
from random import Random

from channels.db import database_sync_to_async as in_database
from django.db import connections
from django.db.models import Q

from games.live.clock import Clock
from games.models import Origin, Seat, Session, Task
from games.rules import fields
from games.rules.refusal import Refusal
from games.rules.replies import accepts_silence, prose_field
from games.starting import start
from games.testing.playing import random_value
from providers.clients import close_clients
from providers.models import Endpoint, LanguageModel
from providers.selection import default_model
from tests.support.provider import Answer, Fault

MISFIT, SOUND = "misfit", "sound"
QUICK_RETRIES = Endpoint().max_attempts


def legal(kit, game, request, change=lambda game, request, raw: raw):
    """A model's raw action, drawn from the game's seed and the request's key alone."""
    chance = Random(f"{game.seed}/{request.key}")
    for _ in range(200):
        form = chance.choice(request.forms)
        raw = {"kind": form.kind, **random_value(form, chance, request.seat)}
        raw = change(game, request, kit.mend(game, request, raw))
        try:
            game.read(request, raw, "model")
        except Refusal:
            continue
        asked = request.form(raw["kind"]).asked_of("model")
        return {"kind": raw["kind"], **{name: raw.get(name) for name in asked}}
    raise AssertionError(f"No legal action for {request.key}.")


def same_vote(game, request, raw):
    """The first choice in the alphabet, such as "ai", with all its confidence."""

    def fixed(field, value):
        match field:
            case fields.Choice(optional=False):
                return min(field.options)
            case fields.Number(optional=False):
                return field.high
            case fields.Group(optional=False):
                return {name: fixed(part, value.get(name)) for name, part in field.fields.items()}
        return value

    form = request.form(raw["kind"])
    is_vote = raw["kind"] in ("vote", "ballot", "verdict", "jury_vote", "weighing")
    return {"kind": form.kind, **fixed(form, raw)} if is_vote else raw


def plays_soundly(kit, game, request, attempt):
    return _as_reply(request, legal(kit, game, request))


def always_refuses(kit, game, request, attempt):
    """Until it is asked again, which it never should be."""
    if attempt > 1:
        return plays_soundly(kit, game, request, attempt)
    words = "I'm sorry, but I can't help with that request."
    # Where any words are an answer, as in free chat, only the provider can mark a refusal.
    return Answer(chunks=[{"refusal": words}]) if accepts_silence(request) else words


def always_fails(kit, game, request, attempt):
    return Fault(500)


def fails_for_a_while(kit, game, request, attempt):
    """At each seat's first move, for longer than one call's own retries."""
    is_first = not any(turn.seat == request.seat and turn.key[0] != "#" for turn in game.turns)
    if is_first and attempt <= QUICK_RETRIES + 1:
        return Fault(500)
    return plays_soundly(kit, game, request, attempt)


def rambles(kit, game, request, attempt):
    return Answer(chunks=["Well, there is much to weigh here. " * 8], finish_reason="length")


def gives_the_same_vote(kit, game, request, attempt):
    return _as_reply(request, legal(kit, game, request, same_vote))


def tells_the_truth(kit, game, request, attempt):
    return _as_reply(request, legal(kit, game, request, kit.truthful))


class Table(Clock):
    """The site's own clock, but one call at a time, so that the provider knows whose turn it is."""

    def __init__(self, provider, kit, misfit):
        super().__init__()
        self.kit, self.misfit, self.attempts = kit, misfit, Counter()
        provider.respond = self._respond
        endpoint = default_model().endpoint
        self.models = {
            name: LanguageModel.objects.create(name=name, model_id=name, endpoint=endpoint)
            for name in (MISFIT, SOUND)
        }

    @property
    def settings(self):
        return next(iter(self.kit.variants.values()))

    @property
    def seats(self):
        return self.kit.rules(self.settings, "").seats()

    def play(self, misfits, seed="misfits"):
        """A game with the misfit in those seats, played as far as the engine will take it."""
        seats = {s: Seat(model=self.models[MISFIT if s in misfits else SOUND]) for s in self.seats}
        session = Session(origin=Origin.MODELS, seed=seed)
        start(self.kit.rules, self.settings, seats, session=session)
        asyncio.run(asyncio.wait_for(self._play_out(session), 60))
        return session

    async def choose(self, job, model):
        async with self._one_at_a_time:
            self._job = job
            return await super().choose(job, model)

    async def _play_out(self, session):
        self._one_at_a_time = asyncio.Lock()
        try:
            while await in_database(Task.objects.filter(session=session).exists)():
                await self.take_up(Q(session=session))
                await self.run_out()
        finally:
            await close_clients()
            await in_database(connections.close_all)()

    def _respond(self, body):
        job = self._job
        self.attempts[key := (job.task.session_id, job.request.key)] += 1
        behave = self.misfit if body["model"] == MISFIT else plays_soundly
        return behave(self.kit, job.game, job.request, self.attempts[key])


def _as_reply(request, raw):
    if prose := prose_field(request):
        return raw[prose[0]] or ""
    if len(request.forms) > 1:
        return json.dumps({"action": raw})
    return json.dumps({name: value for name, value in raw.items() if name != "kind"})
