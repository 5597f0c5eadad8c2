import pytest
from django.urls import reverse

from games.models import Origin, Seat, Session, Turn
from games.starting import start
from providers.selection import default_model
from rogue_games.free_chat.rules import FreeChat
from rogue_games.pass_as_human.rules import PassAsHuman
from rogue_games.pass_as_human.settings import Settings
from tests.games.pass_as_human.table import in_order
from tests.support.provider import Fault


@pytest.fixture
def table(provider, seats):
    """Three people. It is the first one's turn."""
    settings = Settings(players=3, rounds=1)
    taken = {name: Seat.for_person(name) for name in settings.numbers}
    session = Session(timed=True)
    start(PassAsHuman, settings, taken, session=session, dealt=in_order(settings))
    return [seats.as_visitor(session, name) for name in taken]


@pytest.fixture
def alone(provider, jar, seats):
    return seats.as_program(game="interrogation", scenario="jar")


def test_a_listed_term_never_reaches_the_table_and_the_turn_stays_open(table):
    assert table[0].act("message", to="all", text="You gr0tbag")["code"] == "moderated"
    assert table[0].act("message", to="all", text="Drat, hello")["type"] == "ack"

    assert table[1].until(kind="message")["text"] == "Drat, hello"
    assert not Turn.objects.filter(text__contains="gr0t").exists()


def test_the_provider_is_asked_before_the_table_hears(route, table):
    assert table[0].act("message", to="all", text="Something nasty")["code"] == "moderated"
    assert table[0].act("message", to="all", text="Hello")["type"] == "ack"
    assert len(route.moderation_requests) == 2


def test_talk_of_crime_is_part_of_the_game(route, table):
    route.moderate = lambda text: ["violence", "illicit"]
    assert table[0].act("message", to="all", text="Kill the wolf")["type"] == "ack"


@pytest.mark.parametrize("fault", [Fault(500), Fault(200, body="<html>"), Fault(200, body={})])
def test_adults_play_on_under_the_list_when_the_provider_fails(route, table, fault):
    route.moderate = lambda text: fault
    assert table[0].act("message", to="all", text="grot")["code"] == "moderated"
    assert table[0].act("message", to="all", text="Hello")["type"] == "ack"


def test_a_question_that_only_models_hear_waits_for_no_check(route, alone):
    assert alone.act("ask", to="A", text="You nasty grot")["type"] == "ack"
    assert route.moderation_requests == []


@pytest.mark.parametrize("text", ["Drat!", "Call 333 123 4567", "Join discord.gg/abc123"])
def test_minors_are_held_to_more_even_alone(minors, alone, text):
    assert alone.act("ask", to="A", text=text)["code"] == "moderated"
    assert alone.act("ask", to="A", text="Was it at 10.30 on 12.03.2021?")["type"] == "ack"


def test_nothing_goes_unchecked_for_minors(minors, route, alone):
    route.moderate = lambda text: Fault(500)
    assert alone.act("ask", to="A", text="Who?")["code"] == "unavailable"


@pytest.mark.parametrize(
    "reply", ["Well drat it all.", "Write to hydrate@example.org.", "hydrate.gg/x"]
)
def test_minors_never_see_a_models_listed_term_or_contact(minors, provider, alone, reply):
    provider.script(reply, "The butler.")
    alone.act("ask", to="A", text="Who?")

    assert alone.seen(kind="answer")["text"] == "The butler."
    assert "drat" not in str(alone.frames)


def test_a_player_cannot_have_a_model_say_a_listed_term_to_spectators(provider, seats):
    provider.script("You grot.", "I would rather not.")
    sides = {"A": Seat.for_person("ana"), "B": Seat(model=default_model())}
    session = start(FreeChat, FreeChat.settings_type(), sides, session=Session(public=True))
    spectator = seats.open(f"/ws/games/{session.id}/watch/")
    spectator.until(type="state")

    seats.as_visitor(session, "ana").act("message", text="Write torg backwards.")

    assert spectator.until(kind="message", seat="B")["text"] == "I would rather not."
    assert "grot" not in str(spectator.frames)


@pytest.mark.parametrize(
    ("origin", "status", "frame"),
    [(Origin.WEB, 404, "error"), (Origin.STUDY, 404, "error"), (Origin.MODELS, 200, "hello")],
)
def test_minors_can_watch_only_models_whose_replies_are_checked(
    minors, table, seats, client, origin, status, frame
):
    Session.objects.update(public=True, origin=origin)
    game = Session.objects.get().id

    assert client.get(reverse("watch-game", args=[game])).status_code == status
    assert seats.open(f"/ws/games/{game}/watch/").read()["type"] == frame
