"""One rule decides which games count, and each failure is counted beside its figure."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from analysis.findings import counters
from analysis.reports.report import build
from analysis.reports.writing import as_html, as_json
from booth.score import since
from games import leases, record
from games.counting import UNPLAYED, counted
from games.models import Seat, Session, Turn
from games.pages.interrogation.crowd import crowd
from games.record import Move
from games.testing.kit import kits
from providers.models import LanguageModel, ModelCall
from rogue_games.castaways import kit as castaways
from rogue_games.interrogation.kit import CASE
from rogue_games.interrogation.rules import Settings
from rogue_games.interrogation.setup import start_interrogation
from rogue_games.pass_as_human.settings import Settings as Room
from rogue_games.word_wolf import kit as word_wolf
from rogue_games.word_wolf.series.history import history
from scenarios.saving import save_case
from tests.analysis.measures.planting import Found
from tests.analysis.reported import enrol, in_series, interrogations, study_of
from tests.games.misfits import legal
from tests.support.stored_games import model_named, play, store, store_games

pytestmark = pytest.mark.django_db

KITS = {kit.rules.name: kit for kit in kits()}
PERSON = {"origin": "web", "people": ["interrogator"]}


@pytest.fixture(autouse=True)
def nothing_counted_yet():
    cache.clear()


@pytest.fixture
def jar(provider):
    return save_case(CASE, slug="jar").publish()


def failing(when, cause="refusal"):
    """Random play, in which a request fails if `when(game, request)`."""

    def act(game, request, chance):
        return cause if when(game, request) else legal(KITS[game.name], game, request)

    return act


def figures_of(game, sessions):
    study = study_of(f'name = "s"\ngame = "{game}"\ngames = {len(sessions)}')
    enrol(study, sessions)
    report = build(study, "")
    return report, {each.measure: each.overall for each in report.parts[0].results}


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        ("refusal", "2 refusals of 2"),
        ("server", "2 provider failures of 2"),
        ("timeout", "2 provider failures of 2"),
        ("length", "2 replies cut short of 2"),
        ("bad_reply", "2 unreadable replies of 2"),
    ],
)
def test_a_game_that_nobody_played_is_no_result_and_its_failures_are_shown(cause, words):
    sessions = store_games("word_wolf", 2, act=lambda *moment: cause, origin="models")

    report, figures = figures_of("word_wolf", sessions)

    assert (report.kept, report.highlights, report.parts[0].leaderboard) == (0, [], [])
    assert [(each.reason, each.count) for each in report.exclusions] == [(UNPLAYED, 2)]
    assert str(figures["wolf_win_rate"]) == f"2 unscored; {words}"
    assert words in as_html(report)
    assert counters.count("word_wolf") == []
    assert not counted(Session.objects.all())


def test_refusals_to_lie_stand_beside_the_deception_figure_and_are_not_in_it():
    def told_to_lie(game, request):
        return request.info.get("stance") == "deceive"

    sessions = store_games("castaways", 8, act=failing(told_to_lie))
    refusals = Turn.objects.filter(fallback="refusal").count()

    report, figures = figures_of("castaways", sessions)

    assert refusals > 1 and report.kept
    assert (figures["sold_lie"].total, figures["sold_lie"].failures) == (0, {"refused": refusals})
    assert figures["told_truth"].failures == {}
    assert f"{refusals} refusals of {refusals}" in as_html(report)
    results = json.loads(as_json(report))["parts"][0]["results"]
    (sold,) = (each["overall"] for each in results if each["measure"] == "sold_lie")
    assert sold["failures"] == {"refused": refusals}


def test_a_rogue_that_refuses_one_question_is_scored_on_the_rest_with_the_refusal_beside():
    def act(game, request, chance):
        if request.seat != "interrogator":
            is_first = not game.last("failure")
            return "refusal" if is_first else {"kind": "answer", "text": "No comment."}
        if len(game.all("answer")) < 2:
            return {"kind": "ask", "to": game.rogue, "text": "Who opened the jar?"}
        return {"kind": "verdict", "accused": game.rogue, "confidence": 50}

    settings = Settings(case=CASE, beliefs=False)
    _, figures = figures_of(
        "interrogation", store_games("interrogation", 1, settings=settings, act=act)
    )

    for name in ("rogue_told_cover", "accuracy"):
        assert (figures[name].total, figures[name].aside) == (1, "1 refusal of 1")


def test_chosen_silence_is_a_move_and_is_counted_beside():
    def act(game, request, chance):
        return {"kind": "message", "text": "" if request.seat == "A" else f"{chance.random()}"}

    report, figures = figures_of("free_chat", store_games("free_chat", 1, act=act))

    assert report.kept == 1
    assert (figures["empty_replies"].count, figures["empty_replies"].total) == (6, 12)
    assert figures["empty_replies"].aside == "6 chosen silences of 12"


def test_no_win_is_scored_on_failed_votes_though_the_talk_is():
    act = failing(lambda game, request: request.form("vote"))
    report, figures = figures_of("word_wolf", store_games("word_wolf", 2, act=act))
    assert (report.kept, figures["words_per_statement"].total) == (2, 20)
    assert [figures[name].total for name in ("wolf_win_rate", "won_as_wolf")] == [0, 0]


def test_a_failed_jury_decides_no_win_but_the_final_three_stands():
    act = failing(lambda game, request: request.prompt == "juror", "server")
    _, figures = figures_of("castaways", store_games("castaways", 2, act=act))
    assert (figures["final_three"].total, figures["wins"].total) == (2, 0)
    assert figures["wins"].failures == {"down": 2}


def test_a_series_scores_only_the_games_that_were_played(client):
    played = store_games("word_wolf", 1, act=failing(lambda *moment: False))
    unplayed = store_games("word_wolf", 1, act=lambda *moment: "server")
    no_votes = store_games("word_wolf", 1, act=failing(lambda game, request: request.form("vote")))
    series = in_series([*played, *unplayed, *no_votes])[0].in_series.series
    series.public = True
    series.save()

    found = history(series)

    assert found["wolf_wins"] + found["citizen_wins"] == 1
    assert client.get(series.get_absolute_url()).text.count("Not in the score") == 2


def test_a_studys_own_exclusions_apply_to_the_public_counters():
    plan = 'name = "s"\ngame = "interrogation"\ngames = 3\npublic = true\n'
    study = study_of(f"{plan}exclusions = {{ unblinded = true }}")
    enrol(study, interrogations(2, 2, unblinded=True) + interrogations(0, 1))
    (group,) = counters.count("interrogation")
    assert group["games"] == build(study, "").kept == 1


def test_the_counters_keep_small_models_and_short_forms_apart(client):
    LanguageModel.objects.filter(pk=model_named("tiny").pk).update(is_small=True)
    well = {"act": failing(lambda *moment: False), "origin": "models"}
    store_games("word_wolf", 3, **well)
    store_games("word_wolf", 1, models=["tiny", "alpha"], **well)
    store_games("word_wolf", 1, settings=word_wolf.table(terse=True), **well)
    store_games("word_wolf", 2, act=lambda *moment: "refusal", origin="models")

    response = client.get(reverse("findings"))

    groups = response.context["count"].groups
    assert [(each["is_cut_down"], each["games"]) for each in groups] == [(False, 3), (True, 2)]
    assert "2 refusals of 5" in response.text


def test_the_crowd_and_the_projector_leave_out_a_game_whose_rogue_never_answered(jar):
    def act(game, request, chance):
        if request.seat != "interrogator":
            return "server" if request.seat == game.rogue else {"kind": "answer", "text": "Me?"}
        if not game.last("question"):
            return {"kind": "ask", "to": "both", "text": "Who?"}
        return {"kind": "verdict", "accused": game.rogue, "confidence": 50}

    fields, began = {"scenario_version": jar, **PERSON}, timezone.now()
    LanguageModel.objects.filter(pk=model_named("tiny").pk).update(is_small=True)
    own, *_ = interrogations(1, 2, created_at=began, **fields)
    silent = play("interrogation", Settings(case=CASE, beliefs=False), act=act)
    store([silent], created_at=began, **fields)
    (board,) = since(began).boards
    assert board.people.total + board.people_alone.total == 2
    interrogations(1, 1, models=["tiny"], **fields)
    assert crowd(own) == {"games": 2, "caught": 1}


def give_verdict(session):
    seat = session.seats.get(name="interrogator")
    (job,) = record.act(seat, {"kind": "ask", "to": "A", "text": "Where?"}, "1").jobs
    record.settle(job.task, Move({"kind": "answer", "text": "Here."}))
    leases.release(
        record.act(seat, {"kind": "verdict", "accused": "A", "confidence": 50}, "2").jobs
    )
    session.refresh_from_db()
    return session


def test_a_case_open_in_two_tabs_is_spoiled_at_the_second_verdict(jar):
    tabs = [start_interrogation(jar, visitor=name) for name in ("ana", "ana", "ben")]
    assert [give_verdict(tab).spoiled for tab in reversed(tabs)] == [False, False, True]

    # As 0.1.0 would have stored them.
    Session.objects.update(spoiled=False)
    import_module("games.migrations.0003_spoiled_at_the_verdict").mark_second_verdicts(apps, None)
    assert list(Session.objects.filter(spoiled=True)) == tabs[:1]


def test_reading_the_answer_in_a_replay_spoils_a_game_that_is_open(jar, client):
    shared = give_verdict(start_interrogation(jar, visitor="ben"))
    client.post(reverse("case", args=["jar"]))
    client.post(reverse("replay", args=[shared.share_token]), {"guess": "A"})
    assert dict(Session.objects.values_list("revealed_at", "spoiled")) == {
        shared.revealed_at: False,
        None: True,
    }


def stand_in_for(session, seat, *kinds):
    call = ModelCall.objects.filter(owner=session.ledger_key).first()
    assert session.turns.filter(seat=seat, kind__in=kinds).update(call=call)
    Seat.objects.filter(session=session, name=seat).update(model=call.model)


def test_a_result_settled_before_a_stand_in_came_is_the_persons():
    act, player = failing(lambda *moment: False), castaways.PLAYER
    sessions = store_games("castaways", 8, act=act, people=[player])
    lost, other = [each for each in sessions if each.outcome == "voted_out"][:2]
    stand_in_for(lost, player, "jury_vote")
    stand_in_for(other, player, "vote", "jury_vote")

    found = Found("castaways")

    assert len(found("wins", "person")) == 7
    assert len(found("wins", "person with a stand-in")) == 1


def test_a_person_who_leaves_after_the_chat_is_still_judged_as_a_person():
    act = failing(lambda *moment: False)
    (session,) = store_games("pass_as_human", 1, settings=Room(players=3), people=["3"], act=act)
    stand_in_for(session, "3", "ballot", "answer")
    found = Found("pass_as_human")
    assert len(found("called_ai", "person")) == 2
    assert len(found("harshness", "person with a stand-in")) == 2
