from datetime import timedelta

import pytest
from django.db.models import F, Q

from games import leases, record
from games.models import Origin, Seat, Session, Task
from games.record import Move
from games.starting import start
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Settings
from tests.analysis.workbench.reading import call_for
from tests.games.pass_as_human.table import begin, in_order, prompt, request_of
from tests.support.stored_games import model_named

HELLO = {"kind": "message", "to": "all", "text": "Hello."}


def talked(**conditions):
    """Seat 2 whispers to seat 1, and takes long over it."""
    game = begin(players=3, **conditions)
    for to, seconds in [("all", 1.26), ("1", 44.0), ("all", 7.0)]:
        request = request_of(game, game.speaker)
        assert "1.3" not in prompt(game, request.seat)
        action = game.read(request, HELLO | {"to": to, "seconds": 0.1}, "model")
        game = game.play(request, request.with_seconds(action, seconds))
    return game


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("language", ["en", "it"])
def test_a_voter_is_told_the_times_of_the_messages_that_reached_it(language, small):
    game = talked(reply_times=True, language=language)

    assert request_of(game, "1").info["seconds"] == {"2": [44.0], "3": [7.0]}
    assert request_of(game, "3").info["seconds"] == {"1": [1.3]}
    assert ": 44.0." in prompt(game, "1", small=small)
    assert "44" not in prompt(game, "3", small=small)
    assert "44" not in prompt(talked(language=language), "1", small=small)


def dealt(origin, first, **conditions):
    settings = Settings(players=3, rounds=1, reply_times=True, **conditions)
    seats = {"1": first, **{name: Seat(model=model_named("alpha")) for name in "23"}}
    session = Session(origin=origin)
    start(PassAsHuman, settings, seats, session=session, dealt=in_order(settings))
    Task.objects.update(opened_at=F("opened_at") - timedelta(seconds=1000))
    return session


def test_with_people_the_time_is_the_wait_that_the_table_saw(db):
    person = Seat.for_person("ana")
    session = dealt(Origin.WEB, person, pacing="raw")

    record.act(person, HELLO | {"seconds": 1}, "first")

    assert 1000 <= session.turns.get(kind="message").private["seconds"] < 1500


def test_among_models_alone_it_is_the_calls_and_leaves_out_the_wait_in_line(db):
    session = dealt(Origin.STUDY, Seat(model=model_named("alpha")), pacing="raw")
    (job,) = leases.claim_due((), Q(session=session))
    call = call_for(session.ledger_key, duration_ms=2340)

    record.settle(job.task, Move(HELLO, call_id=call.pk))

    assert session.turns.get(kind="message").private["seconds"] == 2.3
