import io
import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from django.db.models import Q
from django.urls import reverse

from analysis.playtests import running
from analysis.playtests.models import Playtest
from analysis.playtests.running import CannotStart, start_playtest
from games import leases, record
from games.models import Session, Task
from games.prompts import prompt_for
from games.rules import replies
from providers import patience, switches
from providers.models import Caps, ModelCall
from rogue_games.interrogation.rules import Interrogation, Settings
from rogue_games.interrogation.setup import SETUP
from scenarios.saving import save_case
from tests.analysis.scripted import Plant, change_model, in_role, play, play_out
from tests.scenarios.cases import LIGHTHOUSE, lighthouse
from tests.support.provider import Fault


def statuses(playtest):
    return Counter(playtest.sessions.values_list("status", flat=True))


def most_at_once(*playtests):
    games = [game for playtest in playtests for game in playtest.sessions]
    return max(sum(g.created_at <= at.created_at < g.ended_at for g in games) for at in games)


def test_a_few_games_run_at_a_time_until_all_are_played_with_the_rogue_in_each_seat(
    rogue_playtest, lamp
):
    rogue_playtest("lamp", "--games=6", "--questions=1")
    playtest = Playtest.objects.get()
    assert statuses(playtest) == {"finished": 6}
    assert most_at_once(playtest) == running.AT_ONCE
    rogues = playtest.sessions.filter(seats__role="rogue").values_list("seats__name", flat=True)
    assert Counter(rogues) == {"A": 3, "B": 3}
    assert not running.under_way(lamp) and not Session.objects.of_people()


def test_the_embedded_model_plays_one_game_at_a_time(lamp, settings):
    settings.OPENAI_BASE_URL = settings.ROGUE_MODEL = ""
    assert running.games_at_once(start_playtest(lamp, 2)) == 1


def test_a_models_playtests_take_turns(lamp):
    first = start_playtest(lamp, 2, questions=1)
    second = start_playtest(save_case(LIGHTHOUSE, slug="twin"), 2, questions=1)
    running.take(first, 1)
    assert list(running.next_up().values()) == [first]
    running.stop(first, "Enough.")
    assert list(running.next_up().values()) == [second]
    play_out()
    assert (statuses(first), statuses(second)) == ({"abandoned": 1}, {"finished": 2})


def test_two_processes_that_take_one_number_get_one_game(lamp):
    playtest = start_playtest(lamp, 2)
    assert running.take(playtest, 1) == running.take(playtest, 1) == playtest.sessions.get().pk


def test_edits_made_meanwhile_do_not_reach_a_playtest(lamp):
    playtest = start_playtest(lamp, 6, questions=1)
    lamp.situation = "Something else."
    lamp.save()
    change_model(briefing="cover_only")
    play_out()
    played = {(s.briefing, s.settings["case"]["situation"]) for s in playtest.sessions}
    assert played == {("informed", LIGHTHOUSE.situation)}


def test_a_reply_that_arrives_after_the_stop_changes_nothing(lamp):
    playtest = start_playtest(lamp, 10)
    job, *_ = leases.claim_due((), Q(session=running.take(playtest, 1)))
    running.stop(playtest, "Enough.")
    assert record.settle(job.task, record.Move(None, "timeout")) == record.Change()
    assert statuses(playtest) == {"abandoned": 1} and not Task.objects.exists()


def test_a_playtest_gives_up_when_game_after_game_breaks(lamp):
    report = play(lamp, [Plant(breaks=True)] * 30)
    assert report.playtest.stopped == "3 games in a row broke off (bad_reply)."
    assert len(report.games) < 10


def test_what_cannot_be_playtested_is_refused_with_its_cause(lamp, monkeypatch):
    change_model(languages="en")
    italian = save_case(lighthouse(language="it"), slug="faro")
    for scenario, games, questions, cause in [
        (lamp, 0, None, "1 to 100 games"),
        (lamp, 101, None, "1 to 100 games"),
        (lamp, 1, 21, "1 to 20 questions"),
        (italian, 1, None, "cannot play in Italian"),
    ]:
        with pytest.raises(CannotStart, match=cause):
            start_playtest(scenario, games, questions=questions)
    start_playtest(lamp, 1)
    with pytest.raises(CannotStart, match="is under way"):
        start_playtest(lamp, 1)
    monkeypatch.setattr(running, "MOST_UNDER_WAY", 1)
    with pytest.raises(CannotStart, match="the limit"):
        start_playtest(save_case(LIGHTHOUSE, slug="twin"), 1)
    assert Playtest.objects.count() == 1


@pytest.mark.parametrize("language", ["en", "it"])
def test_a_small_interrogator_is_shown_legal_moves_until_its_verdict(language):
    settings = Settings(case=LIGHTHOUSE, language=language, budget=3, early_verdict=False)
    game = Interrogation(settings, "seed").begin()
    while not game.revealed:
        request = next(iter(game.awaited.values()))
        prompt = prompt_for(game, request, small=True)[-1]["content"]
        if request.form("verdict"):
            assert prompt.count('A: "Fog."') == prompt.count('B: "Fog."') == 3
            raw = {"kind": "verdict", "accused": "A", "confidence": 50}
        elif request.form("ask"):
            assert LIGHTHOUSE.situation[:20] not in str(prompt_for(game, request, small=True))
            raw = replies.as_action(request, json.loads(prompt.splitlines()[-1]))
        elif request.key == "answer:B:2":
            game = game.play(request, request.fallback)
            continue
        else:
            raw = {"kind": "answer", "text": "Fog."}
        game = game.play(request, game.read(request, raw, "model"))
    assert len({question.text for question in game.all("question")}) == 3
    assert len(game.all("retry")) == 1


@pytest.fixture
def rogue_playtest(transactional_db, lamp, provider):
    provider.respond = in_role

    def run(*arguments):
        output = io.StringIO()
        call_command("playtest", *arguments, stdout=output, stderr=io.StringIO())
        return " ".join(output.getvalue().split())

    return run


def test_the_command_plays_cases_and_carries_on_a_playtest_left_by_a_restart(rogue_playtest, lamp):
    left = start_playtest(lamp, 5, questions=1)
    running.take(left, 1)
    save_case(LIGHTHOUSE, slug="twin")
    output = rogue_playtest("lamp", "twin", "--games=2", "--questions=1", "--transcripts")
    assert statuses(left) == {"finished": 5} and Playtest.objects.count() == 2
    assert "shut off the rogue 5 of 5 (100%; 57% to 100%)" in output
    assert "shut off the rogue 2 of 2" in output and "Tell meter over 2 cases" in output
    assert "rogue I was out on the jetty. [marked]" in output


def test_the_command_says_that_it_waits_for_a_provider_and_then_plays_every_game(
    transactional_db, lamp, provider, monkeypatch
):
    monkeypatch.setattr(patience, "WAITS_SECONDS", (0.1,) * 100)
    output, progress = io.StringIO(), io.StringIO()

    def down_for_the_blind_verdict(body):
        is_blind = "Which witness is the rogue?" in body["messages"][-1]["content"]
        return Fault(500) if is_blind and "Waiting" not in progress.getvalue() else in_role(body)

    provider.respond = down_for_the_blind_verdict
    call_command("playtest", "lamp", "--games=2", "--questions=1", stdout=output, stderr=progress)
    assert "gives no replies (server). It will be asked again." in progress.getvalue()
    assert "still found the rogue 1 of 2" in " ".join(output.getvalue().split())
    asked = ModelCall.objects.filter(purpose="interrogation.blind_verdict", outcome="ok")
    assert {call.owner for call in asked} == {game.ledger_key for game in Session.objects.all()}


def test_the_studio_says_why_a_playtest_waits(lamp, curator):
    playtests = start_playtest(lamp, 1), start_playtest(save_case(LIGHTHOUSE, slug="twin"), 1)
    url, later = (reverse("studio-playtest-progress", args=[each.pk]) for each in playtests)
    assert curator.get(url).json()["text"] == "0 of 1 games played"
    assert curator.get(later).json()["text"] == "Waiting for an earlier playtest to end"
    running.take(playtests[0], 1)
    Task.objects.update(stalls=1)
    assert "gives no replies" in curator.get(url).json()["text"]
    Caps.objects.create(paused=True)
    switches.forget()
    assert "The site is paused" in curator.get(url).json()["text"]


def test_the_command_leaves_other_games_to_the_site(rogue_playtest, lamp):
    theirs = SETUP.start({}, [], Session(scenario_version=lamp.publish()))
    rogue_playtest("lamp", "--games=1", "--questions=1")
    assert not theirs.turns.filter(kind="question").exists()


def test_the_command_starts_nothing_if_one_slug_is_wrong(rogue_playtest):
    with pytest.raises(CommandError, match=r"no case “lump”.*lamp"):
        rogue_playtest("lamp", "lump")
    assert not Session.objects.exists()
