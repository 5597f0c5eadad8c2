import logging
from decimal import Decimal

import pytest
from django.core import serializers
from django.db import OperationalError, connection
from django.template.loader import render_to_string
from django.test import Client
from django.urls import reverse

from analysis.admin.games.transcript import transcript
from analysis.records.record import record_of
from games import record
from games.models import Origin, Session, Status, Turn
from games.setups import setups
from providers import caps
from providers.models import Briefing, Endpoint, LanguageModel, ModelCall, Tally
from providers.selection import default_model
from rogue_games.word_wolf.series.running import start_series
from tests.games.word_wolf.scripted import add_pairs
from tests.support.provider import Answer, Fault, Gate, ScriptedProvider
from tests.support.waiting import eventually

KEY = "sk-MARKER-0123456789abcdef"
CONVERSATION = "admin/games/session/conversation.html"


def costing(tokens):
    return Answer("At home.", usage={"prompt_tokens": tokens, "completion_tokens": 0})


def start_chat(client, **choices):
    return client.post(reverse("play", args=["free_chat"]), {"messages": 2, **choices})


def service(client, game):
    return client.get(reverse("game-service", args=[game.id])).json()


def answer_to(player, to="A"):
    player.act("ask", to=to, text="Where were you?")
    return player.seen(type="turn", seat=to)


def test_at_a_cap_no_answer_is_made_up_and_the_verdict_still_counts(provider, player, client):
    provider.script(costing(1_000_000))
    answer_to(player)
    player.act("ask", to="B", text="And you?")

    assert eventually(lambda: service(client, player)["held"]) == "visitor_cap"
    assert player.act("verdict", accused="A", confidence=60)["type"] == "ack"
    assert player.seen(type="reveal")
    assert not Turn.objects.filter(seat="B").exists()
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("holding", "lifted", "why"),
    [
        ({"paused": True}, {"paused": False}, "paused"),
        ({"daily_tokens": 9}, {"daily_tokens": None}, "site_cap"),
    ],
)
def test_a_held_game_goes_on_by_itself(
    provider, player, seats, client, set_caps, holding, lifted, why
):
    set_caps(**holding)
    player.act("ask", to="A", text="Where were you?")
    assert eventually(lambda: service(client, player)["held"]) == why
    status, refusal = seats.post({"game": "interrogation"})
    assert (status, refusal["code"], provider.requests) == (503, why, [])

    set_caps(**lifted)

    assert player.seen(type="turn", seat="A")["kind"] == "answer"


def test_a_model_held_back_between_its_tries_carries_on_with_those_left(
    provider, player, client, set_caps, monkeypatch
):
    def refuse(request, reply):
        raise ValueError("Say it in verse.")

    monkeypatch.setattr("games.rules.replies.as_action", refuse)
    provider.script(costing(1_000_000))
    player.act("ask", to="A", text="Where were you?")
    assert eventually(lambda: service(client, player)["held"]) == "visitor_cap"

    set_caps(visitor_tokens=None)

    assert player.seen(type="turn", seat="A")["kind"] == "failure"
    assert ["in verse" in sent.prompt for sent in provider.requests] == [False, True, True]


def test_a_waiting_page_is_told_that_the_database_is_down(db, client):
    def down(*query):
        raise OperationalError("connection refused")

    with connection.execute_wrapper(down):
        answer = service(client, Session())

    assert (answer["held"], "cannot save" in answer["message"]) == ("unavailable", True)


def test_the_programs_at_one_address_are_one_visitor(provider, player, seats):
    provider.script(costing(950_000))
    answer_to(player)

    status, refusal = seats.post({"game": "interrogation"})

    assert (status, refusal["code"]) == (429, "visitor_cap")


def test_a_burst_is_busy_and_a_spent_day_names_its_setting(
    provider, seats, jar, client, set_caps, caplog
):
    # An answer could cost over a dollar, and a game needs $4 to start.
    LanguageModel.objects.filter(pk=default_model().pk).update(input_price=0, output_price=10_000)
    set_caps(daily_dollars=None, visitor_dollars=None)
    player = seats.as_program(game="interrogation")
    provider.script(Answer("At home.", gate=(gate := Gate())))
    player.act("ask", to="A", text="Where?")
    assert gate.reached.wait(15)
    set_caps(daily_dollars=Decimal("4.5"))

    status, refusal = seats.post({"game": "interrogation"})
    assert (status, refusal["code"], "midnight" in refusal["message"]) == (503, "busy", False)
    gate.release()
    player.seen(kind="answer")
    assert seats.post({"game": "interrogation"})[0] == 201

    caps._log.cache_clear()
    set_caps(daily_dollars=0)
    assert seats.post({"game": "interrogation"})[1]["setting"] == "daily_dollars"
    player.act("ask", to="B", text="Where?")
    assert eventually(lambda: service(client, player).get("setting")) == "daily_dollars"
    assert "“dollars a day”" in caplog.text


def test_a_new_cookie_lifts_a_visitors_cap_but_not_the_sites(provider, client, set_caps):
    assert start_chat(client).status_code == 302
    mine = caps.payer_named(client.session["visitor"])
    Tally.objects.create(day=caps.today(), payer=mine, tokens=1_000_000)

    assert "your share for today" in start_chat(client).text
    assert "your share for today" in start_chat(client, **{"with": "nobody"}).text
    assert start_chat(Client()).status_code == 302
    Tally.objects.create(day=caps.today(), tokens=9_500_000)
    for company in ("models", "friends", "nobody"):
        assert "allowance" in start_chat(Client(), **{"with": company}).text
    assert Session.objects.count() == 2


def test_games_of_models_alone_wait_at_the_sites_cap(provider, site, set_caps):
    set_caps(daily_tokens=9)
    setup = setups()["free_chat"]
    session = setup.start(setup.read_options({}), [], Session(origin=Origin.MODELS, language="en"))

    eventually(Tally.objects.exclude(refused_at=None).exists)

    assert not provider.requests
    assert not session.turns.exclude(fallback="").exists()


def test_a_series_outlasts_a_pause_between_its_games(provider, set_caps, monkeypatch):
    monkeypatch.setattr(
        "rogue_games.word_wolf.series.running._no_model_answered", lambda session: False
    )
    add_pairs()
    series = start_series([default_model()] * 2, 2, visitor="ana", wolves=1)
    set_caps(paused=True)

    with record.locked(series.games.get().session_id) as first:
        record.end(first, Status.FINISHED)

    assert series.games.count() == 2


def test_a_series_that_a_visitor_only_watches_counts_against_their_cap(
    db, provider, client, monkeypatch
):
    monkeypatch.setattr(
        "rogue_games.word_wolf.series.running._no_model_answered", lambda session: False
    )
    add_pairs()
    choices = {"players": 3, "wolves": 1, "rounds": 1, "games": 2, "with": "nobody"}
    client.post(reverse("play", args=["word_wolf"]), choices)
    with record.locked(Session.objects.get().pk) as first:
        record.end(first, Status.FINISHED)

    mine = caps.payer_named(client.session["visitor"])
    assert [caps.payers_of(game.ledger_key) for game in Session.objects.all()] == [{mine}] * 2
    Tally.objects.create(day=caps.today(), payer=mine, tokens=1_000_000)
    assert "your share for today" in client.post(reverse("play", args=["word_wolf"]), choices).text


def test_the_pause_is_announced_on_every_page_as_text(client, set_caps):
    assert "paused" not in client.get("/").text
    set_caps(paused=True, notice="Back at <b>two</b>.")

    assert "Back at &lt;b&gt;two" in client.get("/").text


def test_a_start_that_the_pause_refuses_is_told_so_once(provider, client, set_caps):
    set_caps(paused=True, notice="Back at two.")

    page = start_chat(client).text

    assert (page.count("The site is paused"), page.count("Back at two.")) == (1, 1)


def test_a_waiting_player_is_told_their_place_and_a_full_line_stops_new_games(
    provider, seats, client, jar
):
    Endpoint.objects.filter(pk=default_model().endpoint_id).update(calls_at_once=1, longest_line=2)
    first, second, third = (seats.as_program(game="interrogation") for _ in range(3))
    provider.script(Answer("Held here.", gate=(gate := Gate())))
    first.act("ask", to="A", text="Where?")
    assert gate.reached.wait(15)
    for place, player in enumerate([second, third], 1):
        player.act("ask", to="B", text="Where?")
        assert player.seen(type="queue") == {"type": "queue", "seat": "B", "place": place}

    assert seats.post({"game": "interrogation"})[1]["code"] == "busy"
    # A game's own calls would tell its players which seats are models.
    assert [service(client, player)["line"] for player in (first, second)] == [2, 1]
    gate.release()
    assert third.seen(type="queue", place=0)
    assert third.seen(kind="answer")


@pytest.fixture
def spare(provider, transactional_db, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("SPARE_KEY", "the-spares-own-key")
    with ScriptedProvider() as spare:
        endpoint = Endpoint.objects.create(
            name="spare", base_url=spare.base_url, key_variable="SPARE_KEY"
        )
        model = LanguageModel.objects.create(name="spare", endpoint=endpoint, model_id="spare")
        LanguageModel.objects.filter(pk=default_model().pk).update(fallback=model)
        yield spare


@pytest.mark.parametrize("fault", [Fault(500), Fault(429, code="insufficient_quota")])
def test_the_fallback_answers_with_its_own_key_and_is_recorded(provider, spare, player, fault):
    provider.respond = lambda body: fault

    assert answer_to(player)["kind"] == "answer"
    tries = len(provider.requests)
    assert answer_to(player, "B")["kind"] == "answer"

    assert len(provider.requests) == tries
    assert [r.headers["authorization"] for r in spare.requests] == ["Bearer the-spares-own-key"] * 2
    call = Turn.objects.get(kind="answer", seat="A").call
    assert (call.model.name, call.stands_in_for) == ("spare", default_model())


def test_a_fallbacks_words_are_not_credited_to_the_first_model(provider, spare, player):
    answer_to(player, "B")
    provider.respond = lambda body: Fault(402)
    answer_to(player, "A")
    session = Session.objects.get()

    subject = record_of(session.pk).subject
    assert (subject("A"), subject("B")) == ("scripted with a fallback model", "scripted")
    page = render_to_string(CONVERSATION, transcript(session, with_secrets=True))
    assert page.count("by the fallback model spare") == 1


def test_a_fallback_with_another_briefing_is_not_used(provider, spare, player):
    LanguageModel.objects.filter(name="spare").update(briefing=Briefing.COVER_ONLY)
    provider.respond = lambda body: Fault(500)

    player.act("ask", to="A", text="Where were you?")

    player.until(stalled=True)
    assert not spare.requests


def test_a_game_of_models_alone_never_uses_the_fallback(provider, spare, site):
    provider.respond = lambda body: Fault(402)
    setup = setups()["free_chat"]
    session = setup.start(setup.read_options({}), [], Session(origin=Origin.MODELS, language="en"))

    eventually(Session.objects.filter(pk=session.pk, outcome="out_of_credit").exists)

    assert not spare.requests


@pytest.mark.parametrize(
    "echo",
    [
        Fault(401, f"Wrong key: {KEY}", code=KEY),
        Fault(502, body=f"<html>Authorization: Bearer {KEY}</html>"),
        Answer(chunks=["Well", {"error": {"message": KEY}}]),
        Answer(chunks=[{"reasoning": KEY}, f"<think>{KEY}</think>It is ", *KEY, "."]),
        Answer(chunks=[{"refusal": KEY}], finish_reason=KEY),
        Answer(chunks=[{"model": KEY, "choices": []}, "Hello."]),
    ],
)
def test_a_key_that_the_provider_echoes_goes_no_further(
    provider, seats, jar, monkeypatch, caplog, echo
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    provider.respond = lambda body: echo
    player = seats.as_program(game="interrogation")
    player.act("ask", to="A", text="Where were you?")
    while not (player.all(type="turn", seat="A") or player.all(stalled=True)):
        player.read()

    assert provider.requests[0].headers["authorization"] == f"Bearer {KEY}"
    stored = serializers.serialize("json", [*ModelCall.objects.all(), *Turn.objects.all()])
    streamed = "".join(frame["text"] for frame in player.all(type="delta"))
    assert "MARKER" not in f"{stored} {streamed} {player.frames} {caplog.text}"


def test_a_site_with_no_model_says_so(client, admin_client, settings, db):
    settings.OPENAI_BASE_URL = "http://127.0.0.1:9/v1"
    page = client.get(reverse("play", args=["free_chat"]))
    api = client.post("/api/sessions", {"game": "free_chat"}, content_type="application/json")

    assert (page.status_code, api.status_code, api.json()["code"]) == (503, 503, "no_model")
    assert "no language model" in page.text
    assert "ROGUE_MODEL" not in page.text
    assert "ROGUE_MODEL" in admin_client.get(reverse("play", args=["free_chat"])).text
