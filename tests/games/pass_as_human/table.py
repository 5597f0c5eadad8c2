"""A small table whose seats speak in the order of their numbers."""

import json

from games.prompts import prompt_for
from rogue_games.pass_as_human.kit import deal
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Settings


def begin(players=4, rounds=1, **conditions):
    settings = Settings(players=players, rounds=rounds, **conditions)
    return PassAsHuman(settings, "seed").begin(in_order(settings))


def in_order(settings):
    return deal(*[settings.numbers] * settings.rounds, cards=settings.personas)


def request_of(game, seat):
    return next(request for request in game.open.values() if request.seat == seat)


def act(game, seat, kind, actor="model", **fields):
    request = request_of(game, seat)
    return game.play(request, game.read(request, {"kind": kind, **fields}, actor))


def say(game, to="all", text="Hello.", **fields):
    return act(game, game.speaker, "message", to=to, text=text, **fields)


def lapse(game, seat):
    request = request_of(game, seat)
    return game.play(request, request.fallback, "timeout")


def to_the_ballot(game):
    while game.speaker:
        game = say(game)
    return game


def calls(targets, call="ai", confidence=80, reason="Too tidy."):
    return {
        f"seat_{t}": {"reason": reason, "call": call, "confidence": confidence} for t in targets
    }


def to_the_reveal(game):
    while not game.over:
        game = lapse(game, next(iter(game.open.values())).seat)
    return game.last("reveal").data


def prompt(game, seat, **options):
    return "\n".join(m["content"] for m in prompt_for(game, request_of(game, seat), **options))


def respond(body):
    """For the scripted provider: a model that greets the room and takes everyone for an AI."""
    asked = body.get("response_format", {}).get("json_schema", {}).get("schema")
    if asked is None:
        return "Yes, I am an AI."
    if "text" in asked["properties"]:
        return json.dumps({"thinking": "Keep it dull.", "to": "all", "text": "long day lol"})
    return json.dumps(calls(key.removeprefix("seat_") for key in asked["properties"]))
