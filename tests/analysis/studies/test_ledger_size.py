"""A game's history is stored once, and every request can still be read as it was sent."""

import itertools
import json
import random
from uuid import UUID

from django.urls import reverse

from analysis.studies.models import Study
from participants import erasing
from providers import history
from providers.models import ModelCall
from tests.analysis.exchange.stocked import rogue, rows
from tests.analysis.studies.helpers import plan, run
from tests.participants.people import tables_holding
from tests.support.filling import fill_any_form

WORDS = ["tide", "lamp", "«così»", "烏", "🦉", '"quoted"', "back\\slash", "two\nlines", "keeper"]


def chat(endpoint, messages, marker="said"):
    """The calls of one game, in which nothing is said twice."""
    chance, numbers = random.Random(messages), itertools.count()
    endpoint.respond = lambda _: " ".join(
        [f"{marker}{next(numbers)}", *chance.choices(WORDS, k=25)]
    )
    study = run(
        plan(name=f"chat-{Study.objects.count()}", games=1, settings={"messages": messages})
    )
    return ModelCall.objects.filter(owner=study.sessions().get().ledger_key).order_by("pk")


def stored(calls):
    return sum(len(call.request) + len(call.request_parts) for call in calls)


def rebuilt(calls):
    return [history.request_of(call).encode() for call in calls]


def test_ten_times_the_messages_take_about_ten_times_the_room(endpoint, tmp_path, admin_client):
    short, long = chat(endpoint, 5), chat(endpoint, 50)

    sent = [request.raw for request in endpoint.requests]
    assert sum(map(len, sent[5:])) > 60 * sum(map(len, sent[:5]))
    assert stored(long) < 13 * stored(short)
    assert rebuilt([*short, *long]) == sent
    rogue("export", tmp_path / "out", "--unmasked")
    assert sorted(row["request"].encode() for row in rows(tmp_path / "out", "calls")) == sorted(
        sent
    )
    page = admin_client.get(reverse("admin:providers_modelcall_change", args=[long.last().pk]))
    assert page.text.count("said0 ") == 2


def test_a_table_of_models_that_speak_at_once_is_rebuilt_exactly(endpoint, content):
    endpoint.respond = fill_any_form
    run(plan(game="word_wolf", games=2, settings={}))

    calls, sent = ModelCall.objects.all(), [request.raw for request in endpoint.requests]
    assert sorted(rebuilt(calls)) == sorted(sent)
    assert stored(calls) < sum(map(len, sent)) / 3


def test_a_game_longer_than_what_is_read_back_is_rebuilt_exactly(endpoint, monkeypatch):
    monkeypatch.setattr(history, "READ_AT_MOST", 4)
    calls = chat(endpoint, 14)
    assert rebuilt(calls) == [request.raw for request in endpoint.requests]


def test_erasing_a_game_takes_its_history_and_none_of_another_games(endpoint):
    erased, kept = chat(endpoint, 6, "vqzgone"), chat(endpoint, 6, "vqzkept")
    assert erased.filter(request_parts__contains="vqzgone").exists()

    erasing.erase_games([UUID(erased[0].owner.removeprefix("session:"))])

    assert not tables_holding("vqzgone")
    assert rebuilt(kept) == [request.raw for request in endpoint.requests[6:]]


def test_any_edit_of_a_request_is_rebuilt_exactly(db):
    chance, words, sent = random.Random(0), [], []
    for _ in range(60):
        at = chance.randint(0, len(words))
        words[at : at + chance.randint(0, 20)] = chance.choices(WORDS, k=chance.randint(0, 40))
        sent.append(json.dumps({"content": " ".join(words)}, ensure_ascii=False))
        call = ModelCall.objects.create(owner="a", request=sent[-1], started_at="2026-01-01T00:00Z")
        ModelCall.objects.filter(pk=call.pk).update(**history.stored_form(call))

    calls = ModelCall.objects.order_by("pk")
    assert calls.filter(request="").count() > 50
    assert [history.request_of(call) for call in calls] == sent
