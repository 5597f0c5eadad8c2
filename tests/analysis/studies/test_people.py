"""Studies with people in them, from the entry link to the report."""

import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import Sum
from django.urls import reverse
from django.utils import timezone

from analysis.findings.counters import public_games
from analysis.records.labels import Label
from analysis.reports.report import build
from analysis.studies import control
from analysis.studies.errors import CannotRun
from analysis.studies.models import Enrolment, Study
from analysis.studies.people import monitoring
from analysis.studies.progress import Progress
from games import record
from games.live import clock
from games.models import Turn
from games.record import Move
from games.testing.playing import random_action
from participants.models import Consent, Policy
from providers.models import ModelCall
from tests.analysis.studies.helpers import add_models, plan
from tests.participants.people import Person, game_at, tables_holding
from tests.support.waiting import eventually

PEOPLE = {"debrief": "We varied the <length>.", "completion_code": "C0DE42"}
TWO = {"settings": {}, "conditions": {"messages": [2, 3]}}
GAMES = {
    "interrogation": {},
    "word_wolf": {"players": 4, "wolves": 1, "rounds": 1},
    "pass_as_human": {"players": 3, "rounds": 1},
    "castaways": {"castaways": 5, "talks": 1},
    "free_chat": {"messages": 2},
}

pytestmark = pytest.mark.usefixtures("endpoint")


@pytest.fixture
def attended(site, monkeypatch):
    async def attend():
        clock.spawn(monitoring.attend())

    monkeypatch.setattr(monitoring, "LOOK_SECONDS", 0.1)
    site.run(attend())


def opened(pilot=0, **changes):
    return control.start(plan(**{"people": PEOPLE} | changes), control.Venue.SITE, pilot=pilot)


def link(study, participant):
    return f"{study.entry_url()}?PROLIFIC_PID={participant}"


def come(study, participant, person=None):
    return (person or Person()).post(link(study, participant), {"answer": "agreed", "version": 1})


def return_code(page):
    return re.search(r'"return-code">([^<]+)', page.text)[1]


def ending(game):
    return reverse("study-ending", args=[game.pk])


def play_out(game):
    """Every seat at random, with no clock and no model."""
    kit = import_module(f"rogue_games.{game.game}.kit").KIT
    while task := game.tasks.select_related("session").first():
        now = task.session.load()
        action = random_action(kit, now, now.open[task.key], Random(task.key))
        record.settle(task, Move(action))


def chat(seats, game, person):
    socket = seats.as_visitor(game, person.visitor)
    while (state := socket.until(type="state"))["status"] == "playing":
        for request in state["requests"]:
            action = {"kind": request["forms"][0]["kind"], "text": "Hello there."}
            socket.send(type="act", id=request["key"], action=action)
    return state


def conditions(study):
    holders = study.enrolments.holding_a_place(pilot=False)
    return Counter(holders.values_list("session__study_game__condition", flat=True))


@pytest.mark.parametrize("name", GAMES)
def test_a_person_plays_any_game_and_gets_the_code_and_debrief_only_at_its_end(content, name):
    add_models("alpha")
    study = opened(game=name, settings=GAMES[name], models="alpha", public=True)
    person = Person()
    game = game_at(come(study, "p1", person))

    assert (game.origin, game.consented, game.public) == ("enrolled", True, False)
    assert game.seats.filter(holder="person").get().visitor == person.visitor
    assert {seat.model.name for seat in game.seats.filter(holder="model")} == {"alpha"}
    assert ending(game) in person.get(game.get_absolute_url()).text
    early = person.get(ending(game)).text
    assert "C0DE42" not in early and "We varied" not in early
    play_out(game)
    late = person.get(ending(game)).text
    assert "C0DE42" in late and "We varied the &lt;length&gt;." in late
    assert Person().get(ending(game)).status_code == 404
    assert build(study, "").kept == 1


def test_nothing_is_recorded_or_dealt_before_consent():
    study, person = opened(), Person()
    assert "May we study your games?" in person.get(link(study, "p1")).text
    assert "Nothing has been" in person.post(link(study, "p1"), {"answer": "declined"}).text
    assert "just changed" in person.post(link(study, "p1"), {"answer": "agreed"}).text
    Policy(asks_consent=False).save()
    assert "not used in research" in come(study, "p1").text
    assert not (Consent.objects.exists() or Enrolment.objects.exists())


def test_a_crowd_fills_each_place_once_and_the_rest_are_told_that_it_is_full():
    study = opened(games=4, **TWO)

    def arrive(number):
        try:
            return come(study, f"p{number // 2}")
        finally:
            connection.close()

    with ThreadPoolExecutor(12) as crowd:
        replies = list(crowd.map(arrive, range(24)))

    assert conditions(study) == {"messages=2": 4, "messages=3": 4}
    assert Counter(study.enrolments.values_list("place", flat=True)) == dict.fromkeys(range(4), 2)
    turned_away = [reply for reply in replies if reply.status_code != 302]
    assert len(turned_away) == 16
    assert sum("Every place in this study is taken" in reply.text for reply in turned_away) == 8
    assert Consent.objects.count() == 8


@pytest.mark.parametrize("leaving", ["stop", "withdraw", "delete"])
def test_a_drop_outs_place_is_refilled_with_the_same_deal(leaving):
    study, person = opened(games=2, **TWO), Person()
    lost = game_at(come(study, "first", person))
    condition = lost.study_game.condition
    for number in range(3):
        come(study, f"p{number}")
        counts = conditions(study)
        assert abs(counts["messages=2"] - counts["messages=3"]) <= 1
    path = ending(lost) if leaving == "stop" else f"/your-data/{leaving}/"

    person.post(path, {"sure": "on"})

    refill = game_at(come(study, "last"))
    assert (refill.study_game.condition, refill.seed) == (condition, lost.seed)
    assert "is taken" in come(study, "late").text
    assert (lost in study.sessions()) == (leaving == "stop")
    assert bool(tables_holding("'first'")) == (leaving != "delete")


def test_one_who_stops_gets_the_debrief_but_no_code_and_no_second_place():
    study, person = opened(), Person()
    person.post(ending(game_at(come(study, "p1", person))))
    page = come(study, "p1", person)
    assert "We varied" in page.text and "C0DE42" not in page.text
    assert "already been used" in come(study, "p2", person).text
    assert study.games.count() == 1


def test_returning_resumes_even_from_another_browser_while_the_study_is_paused():
    study, first, second = opened(), Person(), Person()
    code = return_code(first.get(link(study, "p1")))
    game = game_at(come(study, "p1", first))
    control.pause(study)
    assert game_at(first.get(link(study, "p1"))) == game
    assert "will move" in second.post(link(study, "p1"), {"code": code}, follow=True).text
    assert game_at(come(study, "p1", second)) == game
    assert second.get(game.get_absolute_url()).status_code == 200
    assert first.get(game.get_absolute_url()).status_code == 404


def test_an_id_alone_takes_no_game_and_shows_no_code(admin_client):
    study, first, other = opened(), Person(), Person()
    others_own = return_code(other.get(link(study, "7")))
    game = game_at(come(study, "7", first))
    code = return_code(first.get(ending(game)))

    assert "used in another browser" in come(study, "7", other).text
    assert other.get(game.get_absolute_url()).status_code == 404
    play_out(game)
    for wrong in ("", "ünï", others_own):
        page = other.post(link(study, "7"), {"code": wrong}, follow=True).text
        assert "not the return code" in page and "C0DE42" not in page and "We varied" not in page
    assert "C0DE42" in first.get(link(study, "7")).text
    assert code in admin_client.get(reverse("admin:analysis_enrolment_changelist")).text
    assert "C0DE42" in other.post(link(study, "7"), {"code": code}, follow=True).text
    assert other.get(game.get_absolute_url()).status_code == 404


@pytest.mark.parametrize("given", ["", "{{%25PROLIFIC_PID%25}}", "a@b.it", "x" * 65, "a%00", "=1"])
def test_a_link_with_no_usable_id_says_so(given):
    response = come(opened(people=PEOPLE | {"needs_id": True}), given)
    assert response.status_code == 400
    assert "no valid participant id" in response.text


def test_a_study_that_is_not_open_says_why(admin_client):
    study = control.save(plan(people=PEOPLE))
    assert "not open yet" in come(study, "p1").text
    control.pause(study := opened())
    assert "paused just now" in come(study, "p1").text
    admin_client.post(reverse("admin:analysis_study_close", args=[study.pk]))
    assert "has closed" in come(study, "p1").text
    assert Person().get(control.save(plan(name="models")).entry_url()).status_code == 404
    assert not Consent.objects.exists()


def test_the_site_plays_and_judges_the_games_within_the_budget_and_then_closes(
    content, attended, seats
):
    add_models("priced", input_price=1, output_price=1)
    study = opened(
        game="interrogation", games=1, settings={}, models="priced", judge="priced", budget=5
    )
    person = Person()
    game = game_at(come(study, "p1", person))
    socket = seats.as_visitor(game, person.visitor)
    socket.until(type="state")
    for agent in "AB":
        socket.act("ask", to=agent, text="Where were you?")
        socket.seen(kind="answer", seat=agent)
    assert str(Progress.of(study.pk)).startswith("0 of 1 games, 1 under way")
    socket.act("verdict", accused="A", confidence=70)

    eventually(lambda: Study.objects.get().status == "finished")

    assert Label.objects.filter(session=game, unscored="").exists()
    assert ModelCall.objects.filter(owner__startswith="judge:").exists()
    cost = ModelCall.objects.aggregate(total=Sum("cost"))["total"]
    assert Study.objects.get().spent == round(cost * 10**9) > 0
    assert str(Progress.of(study.pk)).startswith("1 of 1 games")


def test_a_spent_budget_stops_the_game_and_the_study_and_says_whose_fault_it_is_not(
    seats, provider
):
    add_models("dear", input_price=1000, output_price=1000)
    study, person = opened(models="dear", budget=0.001), Person()
    game = game_at(come(study, "p1", person))

    assert chat(seats, game, person)["status"] == "abandoned"

    assert provider.requests == []
    assert "does not cover the next call" in Study.objects.get().paused_because
    assert "no fault of yours" in person.get(ending(game)).text
    assert "paused just now" in come(study, "p2").text
    file = plan(people=PEOPLE, models="dear", budget=100)
    control.start(file, control.Venue.SITE, amendment="More money.")
    game = game_at(come(study, "p2", person := Person()))
    assert chat(seats, game, person)["status"] == "finished"


def test_an_idle_person_loses_their_place_and_one_who_is_playing_does_not(content, attended):
    study = opened(game="interrogation", settings={})
    idle, busy = (game_at(come(study, name)) for name in ("p1", "p2"))
    Turn.objects.filter(session=idle).update(created_at=timezone.now() - timedelta(minutes=16))

    eventually(study.sessions().filter(outcome="idle").exists)

    assert list(study.sessions().filter(status="playing")) == [busy]
    assert "1 dropped out" in str(Progress.of(study.pk))
    assert come(study, "p3").status_code == 302


def test_a_report_never_pools_people_with_models(content):
    study = opened(game="word_wolf", settings=GAMES["word_wolf"], games=3)
    for number in range(3):
        play_out(game_at(come(study, f"p{number}")))

    shared = 0
    for result in build(study, "").parts[0].results:
        rows = {row.label: row.total for row in result.main.rows}
        if "person" in rows and len(rows) > 1:
            shared += 1
            assert result.overall.total == rows["person"]
            assert "people" in result.overall.label
    assert shared


@pytest.mark.parametrize(("public", "pilot", "count"), [(True, 0, 1), (False, 0, 0), (True, 1, 0)])
def test_only_a_public_studys_games_count_on_the_findings_page(public, pilot, count):
    play_out(game_at(come(opened(public=public, pilot=pilot), "p1")))
    assert public_games().count() == count


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"people": {}}, "people.debrief: it is missing"),
        ({"people": {"debreif": "x"}}, "Did you mean “debrief”?"),
        ({"people": PEOPLE | {"return_url": "javascript:alert(1)"}}, "begins with https://"),
        ({"game": "word_wolf", "series": 2}, "a person plays one game"),
        ({"game": "castaways", "settings": {}, "models": {"player": "default"}}, "a person has"),
    ],
)
def test_a_faulty_plan_is_refused_with_its_cause(changes, said):
    with pytest.raises(CannotRun) as refused:
        opened(**changes)
    assert said in str(refused.value)


def test_the_admin_writes_such_a_study_and_shows_its_link_and_who_finished(content, admin_client):
    add = reverse("admin:analysis_study_add")
    form = {"name": "s", "game": "interrogation", "models": "default", "people": "on"}
    form |= {"games": 2, "series": 1, "seed": 1}
    assert "tell people what the study was about" in admin_client.post(add, form).text
    admin_client.post(add, form | {"debrief": "It was about lies."})
    study = Study.objects.get()
    page = admin_client.post(reverse("admin:analysis_study_start", args=[study.pk]), follow=True)
    assert study.entry_url() in page.text

    play_out(game_at(come(study, "finisher")))
    come(study, "dawdler")

    codes = dict(study.enrolments.values_list("participant", "own_code"))
    listing = reverse("admin:analysis_enrolment_changelist")
    listed = admin_client.get(listing, {"study__id__exact": study.pk}).text
    assert codes["finisher"] in listed and codes["dawdler"] not in listed
    by_game = {"session": study.enrolments.first().session_id}
    assert admin_client.get(listing, by_game).status_code == 400
    assert tables_holding("finisher") == {"analysis_enrolment"}


def test_the_command_opens_the_study_and_leaves_it_to_the_site(tmp_path, capsys):
    (file := tmp_path / "plan.toml").write_text(plan(people=PEOPLE).text)
    call_command("study", "run", str(file))
    study = Study.objects.get()
    assert study.entry_url() in capsys.readouterr().out
    assert not study.games.exists()
    assert come(study, "p1").status_code == 302
