import pytest

from games.models import Session, Status, Turn
from providers.models import ModelCall
from rogue_games.free_chat.rules import Settings
from tests.analysis.measures.planting import Found
from tests.support.stored_games import SECONDS_A_TURN, store_games

pytestmark = pytest.mark.django_db

SEATS = {"A": "alpha", "B": "beta"}


def store_chats(count, failures=None, **rest):
    """Ten messages, of which the numbered ones fail."""

    def act(game, request, chance):
        said = {"kind": "message", "text": str(chance.random())}
        return (failures or {}).get(request.info["number"], said)

    settings = Settings(messages=10)
    return store_games("free_chat", count, settings=settings, models=SEATS, act=act, **rest)


def test_the_funnel_counts_games_that_were_dealt():
    _, _, given_up, running, lobby = store_chats(5)
    Turn.objects.filter(session__in=[given_up, running], position__gt=5).delete()
    lobby.turns.all().delete()
    Session.objects.filter(pk=given_up.pk).update(status=Status.ABANDONED, outcome="too_long")
    Session.objects.filter(pk=running.pk).update(status=Status.PLAYING)
    Session.objects.filter(pk=lobby.pk).update(status=Status.ABANDONED)

    found = Found("free_chat")
    assert (found.values("finished"), found.values("abandoned")) == ([1, 1, 0, 0], [0, 0, 1, 0])
    assert found.values("abandoned", cause="too_long") == [1]
    assert (found.values("turns"), found.values("duration")) == (
        [10] * 2,
        [14 * SECONDS_A_TURN] * 2,
    )


def test_bad_replies_are_split_by_cause_and_by_model():
    store_chats(2, {1: "server", 3: "bad_reply", 5: "bad_reply"})
    found = Found("free_chat")
    names = ["bad_replies", "provider_errors", "unparsed_replies", "fallbacks"]
    assert [found.mean(name, "alpha") for name in names] == [0.6, 0.2, 0.4, 0.6]
    assert [found.mean(name, "beta") for name in names] == [0, 0, 0, 0]
    assert {seen.turns for seen in found("unparsed_replies") if seen.value} == {(6, 8)}


def test_a_game_costs_what_all_its_models_do():
    store_chats(1)
    found = Found("free_chat")
    assert (found.values("tokens"), found.values("game_tokens")) == ([600, 600], [1200])
    assert found.values("game_dollars") == [pytest.approx(0.01)]


def test_an_unknown_price_is_not_free_and_judging_is_kept_apart():
    (session,) = store_chats(1)
    first, second, third, *_ = ModelCall.objects.order_by("pk").values_list("pk", flat=True)
    ModelCall.objects.filter(pk=second).update(cost=None)
    ModelCall.objects.filter(pk__in=[first, third]).update(owner=f"judge:{session.pk}")
    found = Found("free_chat")
    assert found.values("tokens") == [3 * 120, 5 * 120]
    assert found.values("dollars") == [pytest.approx(0.003), None]
    assert found.values("game_dollars") == [None]
    assert found.values("judging_dollars") == [pytest.approx(0.002)]


def test_a_person_for_whom_a_model_stood_in_is_not_counted_as_a_person():
    alone, helped = store_chats(2, people=["A"])
    helped.turns.filter(seat="A", position=4).update(call=ModelCall.objects.first())
    subjects = {record.id: record.subject("A") for record in Found("free_chat").records}
    assert subjects == {alone.pk: "person", helped.pk: "person with a stand-in"}
