"""Plays any game at random. An action depends on the seed and its request's key alone, so two
games that differ in a secret get the same replies."""

import json
from random import Random

from games.prompts import prompt_for
from games.rules import fields
from games.rules.frames import turn_frame, waiting_frame
from games.rules.refusal import Refusal
from games.rules.turns import THINKING, THINKING_SOURCE, Source, view

THOUGHT = "THOUGHT-OF-"


def random_play(kit, game, seed, *, thinking=False):
    """Each moment of the game from here to its end.

    With `thinking`, every move comes with a thought, as if from its provider's own channel.
    """
    yield game
    while not game.over:
        game = step(kit, game, seed, thinking=thinking)
        yield game


def step(kit, game, seed, *, thinking=False):
    def urgency(request):
        return Random(f"{seed}/order/{request.key}").random() + 0.6 * request.optional

    request = min((r for r in game.open.values() if r.forms), key=urgency)
    chance = Random(f"{seed}/{request.key}")
    if request.fallback and chance.random() < 0.1:
        return game.play(request, request.fallback, "timeout")
    action = random_action(kit, game, request, chance)
    if thinking and not action.get(THINKING):
        action |= {THINKING: f"{THOUGHT}{request.seat}!", THINKING_SOURCE: Source.CHANNEL.value}
    return game.play(request, action)


def random_action(kit, game, request, chance):
    actor = chance.choice(["person", "model"])
    for _ in range(200):
        form = chance.choice(request.forms)
        raw = {"kind": form.kind, **random_value(form, chance, request.seat)}
        try:
            return game.read(request, kit.mend(game, request, raw), actor)
        except Refusal as refusal:
            last = refusal
    raise AssertionError(f"No legal action for {request.key}: {last}")


def random_value(field, chance, seat):
    if field.optional and chance.random() < 0.5:
        return None
    match field:
        case fields.Text():
            mark = f"{THOUGHT}{seat}!" if field.only == "model" else "Said"
            return f"{mark} {chance.getrandbits(32):x}."[: field.max_length]
        case fields.Choice():
            return chance.choice(list(field.options))
        case fields.Number():
            return chance.randint(field.low, min(field.high, field.low + chance.choice([8, 100])))
        case fields.Flag():
            return chance.random() < 0.5
        case fields.Many():
            count = chance.randint(field.least, min(field.most, field.least + 3))
            return [random_value(field.item, chance, seat) for _ in range(count)]
        case fields.Group():
            return {name: random_value(f, chance, seat) for name, f in field.fields.items()}


def told(game, viewer):
    """Every byte that the viewer could be given at this moment, be it a person or a model."""
    own = [r for r in game.awaited.values() if r.seat == viewer]
    return json.dumps(
        {
            "turns": [turn_frame(turn) for turn in view(game.turns, viewer)],
            "waiting": waiting_frame(game, viewer),
            "prompts": [prompt_for(game, r, small=small) for r in own for small in (False, True)],
        }
    )


def experience(moments, viewer, until=("reveal",)):
    """What the viewer is told over time. A moment that changes nothing for it is not noticed."""
    noticed = []
    for game in moments:
        if game.last(*until):
            break
        if (now := told(game, viewer)) not in noticed[-1:]:
            noticed.append(now)
    return noticed
