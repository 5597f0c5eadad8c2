"""What people, programs and models send to a game is refused, or can be stored."""

import json
from dataclasses import asdict
from functools import cache
from random import Random

import pytest
from django.db import transaction
from hypothesis import given
from hypothesis import strategies as st

from games.live import incoming
from games.models import Session, Turn
from games.prompts import prompt_for
from games.refusals import worded
from games.rules import replies
from games.rules.refusal import Refusal
from games.setups import setups
from games.testing.kit import kits
from games.testing.playing import random_action, random_play
from providers.json_reply import read_json
from providers.text import storable
from scenarios.shipped import load_shipped
from tests.fuzz.mutation import assert_storable, damaged, fuzzing, mutated, retyped

KITS = {kit.rules.name: kit for kit in kits()}
FRAMES = [
    {"type": "act", "id": "1", "key": "move:0", "action": {"kind": "ask", "to": "A", "text": "?"}},
    {"type": "voice", "on": True},
    {"type": "played", "clip": 3},
    {"type": "leave"},
]
every_game = pytest.mark.parametrize("name", KITS)


@cache
def moves(name):
    """A legal action for each kind of form that the game opens, with its moment and request."""
    kit, found = KITS[name], {}
    for variant, settings in kit.variants.items():
        for game in random_play(kit, kit.rules(settings, "1").begin(), 1):
            for request in game.open.values():
                kinds = (variant, request.prompt, *(form.kind for form in request.forms))
                for seed in range(2 * len(request.forms) * (kinds not in found)):
                    action = random_action(kit, game, request, Random(seed))
                    found.setdefault(kinds, []).append((game, request, action))
    return [move for some in found.values() for move in some]


def spellings(value):
    return mutated(value).map(json.dumps) | retyped(json.dumps(value))


def assert_playable(game, request, action):
    after = game.play(request, action)
    for turn in after.turns[len(game.turns) :]:
        assert_storable(asdict(turn))
        assert len(turn.key) <= Turn._meta.get_field("key").max_length
    for following in [each for each in after.open.values() if not each.optional][:1]:
        assert_storable(prompt_for(after, following))


@fuzzing(300)
@given(st.sampled_from(FRAMES).flatmap(spellings))
def test_a_frame(text):
    try:
        frame = incoming.read(text)
    except Refusal as refusal:
        assert len(worded(refusal)) < 500
    else:
        if isinstance(frame, incoming.Act):
            assert_storable([frame.id, frame.key, frame.raw["kind"]])


@every_game
@fuzzing(60)
@given(st.data())
def test_a_persons_action(name, data):
    game, request, action = data.draw(st.sampled_from(moves(name)))
    text = json.dumps({"type": "act", "id": "1", "action": data.draw(mutated(action))})
    try:
        raw = incoming.read(text).raw
        request = game.request_for(request.seat, raw)
        action = game.read(request, raw, "person")
    except Refusal as refusal:
        assert worded(refusal)
    else:
        assert_playable(game, request, action)


@every_game
@fuzzing(60)
@given(st.data())
def test_a_models_reply(name, data):
    game, request, action = data.draw(st.sampled_from(moves(name)))
    text = storable(data.draw(spellings(action)))
    assert isinstance(replies.streamed(request, text[: data.draw(st.integers(0, 200))]), str)
    try:
        reply = read_json(text) if replies.schema(request) else text
    except ValueError:
        return
    try:
        action = game.read(request, replies.as_action(request, reply), "model")
    except Refusal:
        return
    assert_playable(game, request, action)


def bodies():
    for name, setup in setups().items():
        fields = setup.options_form.base_fields
        body = {"game": name, "language": "en", "voice": False}
        body |= {option: field.initial for option, field in fields.items()}
        yield mutated(body).map(json.dumps)
        yield mutated(body).map(json.dumps) | damaged(json.dumps(body).encode())


@pytest.fixture
def content(db, provider, settings):
    settings.ROGUE_RATE_LIMITS = False
    load_shipped()


@fuzzing(80)
@given(st.deferred(lambda: st.one_of(*bodies())))
def test_a_request_for_a_seat(client, content, body):
    with transaction.atomic():
        response = client.post("/api/sessions", body, content_type="application/json")
        assert response.status_code in {201, 400, 404, 413}, response.json()
        assert Session.objects.count() == (response.status_code == 201)
        assert_storable(list(Session.objects.values_list("settings")))
        transaction.set_rollback(True)
