"""What keeps a crowd cheap, and that it changes nothing else."""

import asyncio
import json
import math
from uuid import uuid4

import pytest
from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from django.core.cache import cache
from django.db import connection, transaction

from games import record, replaying, viewing
from games.live import announce, clock
from games.live.relay import RelayedChannelLayer
from games.models import Session, Turn
from games.pages.interrogation import crowd
from rogue_games.interrogation.setup import start_interrogation

ASK = {"kind": "ask", "to": "A", "text": "Well?"}


@pytest.fixture
def seat(provider, jar):
    return start_interrogation(jar, visitor="ana").seats.get(name="interrogator")


def is_as_stored(session):
    return list(replaying.current(session).turns) == session.history()


def test_a_question_and_its_answer_take_few_queries_and_no_more_as_the_game_goes_on(
    provider, jar, seats, site, monkeypatch
):
    async def never():
        pass

    monkeypatch.setattr(clock._site, "tick", never)
    for name in (
        "games.live.clock.RENEW_SECONDS",
        "providers.reservations.RENEW_SECONDS",
        "providers.switches._caps.seconds",
        "moderation.screen._screen.seconds",
    ):
        monkeypatch.setattr(name, math.inf)
    player = seats.as_program(game="interrogation", scenario="jar")
    queries, counts = [], []

    def note(execute, sql, *rest):
        queries.extend([] if sql.startswith("BEGIN") else [sql])
        return execute(sql, *rest)

    site.run(sync_to_async(lambda: connection.execute_wrappers.append(note))())
    try:
        for agent in "ABABAB":
            queries.clear()
            player.act("ask", to=agent, text="Well?")
            player.until(kind="answer")
            counts.append(len(queries))
    finally:
        site.run(sync_to_async(lambda: connection.execute_wrappers.remove(note))())

    # The site may look for studies meanwhile, which adds a query to some.
    assert 0 < min(counts[:3]) == min(counts[3:]) <= 22, "\n".join(queries)


@pytest.mark.parametrize("viewer", ["interrogator", "A", "B", "spectator"])
def test_a_change_shows_a_viewer_what_the_database_would_and_takes_no_query(
    seat, viewer, django_assert_num_queries
):
    def check(change):
        with django_assert_num_queries(0):
            handed = viewing.picture_of(change.snapshot, viewer, 0)
        assert handed == viewing.picture(seat.session_id, viewer)

    check(asked := record.act(seat, ASK, "ask"))
    check(record.settle(asked.jobs[0].task, record.Move({"kind": "answer", "text": "Yes."})))


def test_a_socket_does_not_go_back_to_a_change_that_is_announced_late(provider, jar, seats, site):
    player = seats.as_program(game="interrogation", scenario="jar")
    seat = Session.objects.get().seats.get(name="interrogator")
    asked = record.act(seat, ASK, "ask")
    answered = record.settle(asked.jobs[0].task, record.Move({"kind": "answer", "text": "Yes."}))

    for change in (answered, asked):
        site.run(announce.changed(seat.session_id, change))
    site.run(announce.reading(seat.session_id, 100))

    player.until(type="reading")
    assert [frame["kind"] for frame in player.all(type="turn")][-2:] == ["question", "answer"]
    assert [frame["busy"] for frame in player.all(type="state")] == [[], []]


def test_redis_is_told_only_that_a_game_has_changed(seat, monkeypatch):
    layer, posted = RelayedChannelLayer("redis://unused"), []
    monkeypatch.setattr(layer, "_post", lambda group, message: posted.append(message))
    monkeypatch.setattr(announce, "get_channel_layer", lambda: layer)

    asyncio.run(announce.changed(seat.session_id, record.act(seat, ASK, "ask")))

    assert posted == [layer._name + json.dumps({"type": "game.changed"})]


def test_a_game_takes_in_the_turns_that_another_process_added(seat):
    record.act(seat, ASK, "ask")
    position = Turn.objects.count()
    answer = {"key": "answer:A:1", "kind": "answer", "seat": "A", "text": "Elsewhere."}

    Turn.objects.create(session=seat.session, position=position, **answer)

    assert replaying.current(seat.session).turns[-1].text == "Elsewhere."
    assert is_as_stored(seat.session)


def test_a_turn_that_was_rolled_back_is_not_remembered(seat):
    with transaction.atomic():
        record.act(seat, ASK, "ask")
        transaction.set_rollback(True)

    assert not replaying.current(seat.session).all("question")
    assert record.act(seat, ASK, "ask").jobs


def test_a_database_put_back_to_an_earlier_moment_is_believed(seat):
    record.act(seat, ASK, "ask")

    Turn.objects.filter(kind="question").delete()

    assert is_as_stored(seat.session)


def test_only_so_many_games_are_remembered(seat, jar, monkeypatch):
    monkeypatch.setattr(replaying, "_kept", type(replaying._kept)())
    monkeypatch.setattr(replaying, "MOST_KEPT", 2)

    sessions = [start_interrogation(jar, visitor=name) for name in ("ben", "cho", "dev")]

    assert list(replaying._kept) == [session.id for session in sessions[1:]]
    assert is_as_stored(sessions[0])


def test_the_crowd_of_a_much_played_case_is_counted_once_and_still_leaves_out_the_player(
    provider, jar, monkeypatch, request
):
    def played(visitor):
        seat = start_interrogation(jar, visitor=visitor).seats.get(name="interrogator")
        (job,) = record.act(seat, ASK, "ask").jobs
        record.settle(job.task, record.Move({"kind": "answer", "text": "Yes."}))
        verdict = {"kind": "verdict", "accused": job.game.rogue, "confidence": 50}
        record.act(seat, verdict, "verdict")
        return seat.session

    request.addfinalizer(cache.clear)
    monkeypatch.setattr(crowd, "MANY_GAMES", 3)
    ana, _, _ = map(played, ("ana", "ben", "cho"))
    assert crowd.crowd(ana) == {"games": 2, "caught": 2}

    dev = played("dev")

    assert (crowd.crowd(ana)["games"], crowd.crowd(dev)["games"]) == (2, 3)
    cache.clear()
    assert crowd.crowd(ana)["games"] == 3


async def test_tokens_that_come_together_are_sent_together_and_the_last_is_not_left_behind():
    layer, game = get_channel_layer(), uuid4()
    draft = announce.Draft(game, "key", str.strip)
    channel = await layer.new_channel()
    await layer.group_add(announce.group_of(game), channel)

    for text in ("One", "One two"):
        await draft.show(text)
    first = await asyncio.wait_for(layer.receive(channel), 10)
    for text in ("One two three", "One two three four"):
        await draft.show(text)
    second = await asyncio.wait_for(layer.receive(channel), 10)
    await layer.group_discard(announce.group_of(game), channel)

    assert (first["text"], second["text"]) == ("One two", "One two three four")
