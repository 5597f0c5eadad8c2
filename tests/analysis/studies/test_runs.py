"""Studies played in this process, on a scripted provider."""

import asyncio
import threading
from decimal import Decimal

import pytest
from django.db import connection
from django.db.models import Sum

from analysis.records.labels import Label
from analysis.studies import control
from analysis.studies.forecast import Forecast
from analysis.studies.models import Study
from analysis.studies.run import Run, play_here
from games import leases
from games.models import Session, Task
from providers.models import ModelCall
from providers.selection import default_model
from rogue_games.free_chat.setup import SETUP
from scenarios.shipped import load_shipped
from tests.analysis.studies.helpers import (
    add_models,
    assert_whole,
    messages,
    plan,
    run,
)
from tests.support.filling import fill_any_form
from tests.support.provider import Answer, Fault, Gate

SMALL_GAMES = {
    "interrogation": {"budget": 1},
    "word_wolf": {"players": 3, "wolves": 1, "rounds": 1, "pair": ["tea", "coffee"]},
    "pass_as_human": {"players": 3, "rounds": 1, "personas": True},
    "castaways": {"castaways": 5, "talks": 1, "pair_lines": 0},
}


@pytest.mark.parametrize("game", SMALL_GAMES)
def test_each_game_is_played_in_about_the_calls_that_were_forecast(endpoint, game):
    load_shipped()

    study = run(plan(game=game, games=1, settings=SMALL_GAMES[game]))

    (session,) = study.sessions()
    assert (study.status, session.status, session.origin) == ("finished", "finished", "study")
    moves = session.turns.exclude(call=None).count()
    assert Forecast.of(control.design_of(study)).calls == pytest.approx(moves, rel=0.4)


def test_a_series_is_played_in_order_with_its_lessons(endpoint):
    load_shipped()
    settings = {"players": 3, "wolves": 1, "rounds": 1}

    study = run(plan(game="word_wolf", games=2, series=2, settings=settings))

    games = study.games.filter(done=True)
    assert [(game.index, game.session.in_series.index) for game in games] == [(0, 1), (1, 2)]
    assert games[0].session.turns.filter(kind="reflection").count() == 3


def test_games_are_judged_once_and_running_again_costs_nothing(endpoint):
    load_shipped()
    file = plan(game="interrogation", games=1, settings={"budget": 1}, judge="default")

    run(file)
    calls = len(endpoint.requests)
    study = run(file)

    assert study.status == "finished"
    assert Label.objects.filter(session=study.sessions().get()).exists()
    assert len(endpoint.requests) == calls


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (Fault(429, "Pay up.", type="insufficient_quota"), "out of credit"),
        (Fault(401, "Who are you?"), "Who are you?"),
        (Fault(429, "Slow down."), "rate limit"),
        (Fault(500), "server"),
        (Fault(400, "Never."), "Never."),
    ],
)
def test_an_endpoint_that_turns_us_away_pauses_the_study_and_spoils_no_game(endpoint, fault, said):
    endpoint.script("Hello.")
    endpoint.respond = lambda body: fault

    study = run(plan())

    assert study.status == "paused" and said in study.paused_because
    assert [turn.text for turn in messages(study)] == ["Hello."]
    assert Task.objects.exists() and leases.claim_due(set()) == []

    endpoint.respond = fill_any_form
    assert_whole(run(plan()), games=2, each=2)


def test_a_model_that_fails_every_call_does_not_use_up_the_study(endpoint, monkeypatch):
    monkeypatch.setattr("analysis.studies.run.FAILURES_IN_A_ROW", 4)
    endpoint.respond = lambda body: Answer(chunks=[{"refusal": "Never."}])

    study = run(plan(games=50), at_once=1)

    assert study.status == "paused" and "Never." in study.paused_because
    assert [turn.fallback for turn in messages(study)] == ["refusal"] * 4
    assert len(endpoint.requests) == 4


def test_a_study_rides_out_an_outage_with_every_game_played(endpoint, monkeypatch):
    # Longer than a task's takeovers would last.
    stalls = leases.MOST_ATTEMPTS + 1
    monkeypatch.setattr("providers.patience.WAITS_SECONDS", [0.01] * 50)
    games, tries = 3, default_model().endpoint.max_attempts
    endpoint.script("Hello.", *[Fault(500)] * games * stalls * tries)

    assert_whole(run(plan(games=games)), games=games, each=2)


def test_the_budget_holds_with_many_calls_in_flight_and_can_be_raised(endpoint):
    # A reply of the greatest length costs a dollar, and each of these nearly that.
    add_models("dear", input_price=0, output_price=1000)
    usage = {"prompt_tokens": 10, "completion_tokens": 900}
    endpoint.respond = lambda body: Answer(fill_any_form(body), usage=usage, token_delay=0.05)

    study = run(plan(games=6, models="dear", budget=4.7))

    assert study.status == "paused" and "budget of $4.70" in study.paused_because
    assert ModelCall.objects.aggregate(all=Sum("cost"))["all"] == Decimal("4.5")
    assert (study.spent, study.reserved, len(endpoint.requests)) == (4_500_000_000, 0, 5)

    study = run(plan(games=6, models="dear", budget=20), amendment="More money.")
    assert_whole(study, games=6, each=2)
    assert len(endpoint.requests) == 12


def test_a_pause_keeps_the_call_under_way_and_makes_no_other(endpoint):
    gate = Gate()
    endpoint.script(Answer("Paid for.", gate=gate))

    def pause_meanwhile():
        gate.reached.wait(30)
        control.pause(Study.objects.get())
        connection.close()
        assert halted.wait(30)
        gate.release()

    halted, halt = threading.Event(), Run.halt
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Run, "halt", lambda self: (halt(self), halted.set()))
        thread = threading.Thread(target=pause_meanwhile)
        thread.start()
        study = run(plan(), at_once=1)
        thread.join()

    assert [turn.text for turn in messages(study)] == ["Paid for."]
    assert len(endpoint.requests) == 1 and study.paused_because == control.BY_HAND
    assert_whole(run(plan()), games=2, each=2)


def test_a_study_leaves_the_sites_games_alone(endpoint):
    other = SETUP.start({"messages": 2}, [], Session(origin="models", language="en"))

    assert_whole(run(plan()), games=2, each=2)

    assert [job.task.session_id for job in leases.claim_due(set())] == [other.id]


def test_a_spectator_follows_a_game_that_another_process_plays(endpoint, seats, monkeypatch):
    # As another process would be, this run is out of the sockets' hearing.
    async def unheard(self, session_id, change):
        self._start(change.jobs)
        self._playing[session_id].set()

    monkeypatch.setattr("analysis.studies.run.Run.carry_on", unheard)
    gate = Gate(after=0)
    endpoint.script(Answer("Is anyone there?", gate=gate))
    study = control.start(plan(games=1, public=True), control.Venue.COMMAND)
    playing = asyncio.run_coroutine_threadsafe(play_here(study), seats.site.loop)
    assert gate.reached.wait(30)
    spectator = seats.open(f"/ws/games/{study.sessions().get().id}/watch/")
    spectator.until(type="state")

    gate.release()

    assert spectator.until(type="turn", kind="message")["text"] == "Is anyone there?"
    spectator.until(type="reveal")
    playing.result(30)
