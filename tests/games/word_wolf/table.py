"""Plays Word Wolf a phase at a time."""

from rogue_games.word_wolf.kit import deal, table
from rogue_games.word_wolf.rules import WordWolf


def begin(*wolves, seed="1", **conditions):
    """Five players, tea for the citizens and coffee for the wolves."""
    settings = table(**{"rounds": 1, "wolves": len(wolves), **conditions})
    return WordWolf(settings, seed).begin(deal(settings, *wolves))


def act(game, seat, kind, actor="model", **fields):
    raw = {"kind": kind, **fields}
    request = game.request_for(seat, raw)
    return game.play(request, game.read(request, raw, actor))


def miss(game, seat):
    request = next(r for r in game.open.values() if r.seat == seat)
    return game.play(request, request.fallback, "bad_reply")


def talk(game, **lines):
    while not game.last("voting"):
        (request,) = game.open.values()
        line = lines.get(request.seat, "Hm.")
        game = act(game, request.seat, "statement", "person", statement=line)
    return game


def vote(game, **votes):
    for voter, name in votes.items():
        game = act(game, voter, "vote", vote=name)
    return game


def vote_out(game, name):
    other = next(n for n in game.settings.names if n != name)
    return vote(talk(game), **dict.fromkeys(game.settings.names, name) | {name: other})


def revealed(game):
    return game.last("reveal").data
