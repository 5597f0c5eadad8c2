"""Who may start a game, and who may open its socket."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from games.models import Seat, Session
from rogue_games.interrogation.setup import start_interrogation

pytestmark = pytest.mark.usefixtures("provider", "jar")
GAME = {"game": "interrogation"}


def assert_turned_away(client):
    assert client.read()["code"] == "not_found"
    with pytest.raises(ConnectionClosed) as closed:
        client.read()
    assert closed.value.rcvd.code == 4404


def test_a_browser_gets_its_own_game_from_our_own_pages_only(seats, jar):
    session = start_interrogation(jar, visitor="ana")

    assert seats.as_visitor(session, "ana").read()["seat"] == "interrogator"
    assert_turned_away(seats.as_visitor(session, "ben"))
    assert_turned_away(seats.as_visitor(session, ""))
    assert_turned_away(seats.as_visitor(session, "ana", origin="http://127.0.0.1:1"))
    assert_turned_away(seats.open(f"/ws/games/{session.id}/", origin=seats.site.url))
    assert_turned_away(seats.open(f"/ws/games/{session.id}/watch/"))
    assert_turned_away(seats.open(f"/ws/games/{uuid4()}/"))


def test_a_token_opens_one_game_for_a_day_and_is_not_stored(seats):
    one, other = seats.as_program(**GAME), seats.as_program(**GAME)
    token = one.path.split("/")[-2]

    assert token not in str(list(Seat.objects.values()))
    assert_turned_away(seats.open(one.path.replace(one.id, other.id)))
    Seat.objects.update(token_expires_at=timezone.now() - timedelta(seconds=1))
    assert_turned_away(seats.open(one.path))


def test_a_spectator_of_a_public_game_sees_the_talk_and_cannot_act(seats, player):
    Session.objects.update(public=True)
    spectator = seats.open(f"/ws/games/{player.id}/watch/")
    spectator.until(type="state")

    player.act("ask", to="A", text="Well?")

    assert spectator.until(kind="answer")["seat"] == "A"
    assert spectator.act("verdict", accused="A", confidence=1)["code"] == "watching"


def test_the_operator_can_close_the_entrance_for_programs(seats, player, settings):
    settings.ROGUE_SEAT_API = False

    assert seats.post(GAME)[0] == 403
    assert_turned_away(seats.open(player.path))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "JSON object"),
        (b"[]", 400, "JSON object"),
        (b"\xff\xfe\x00", 400, "JSON object"),
        (b" " * 5000, 413, "4096"),
        ({"game": "chess"}, 400, "interrogation"),
        ({"game": ["interrogation"]}, 400, "interrogation"),
        ({**GAME, "voice": "yes"}, 400, "voice"),
        ({**GAME, "language": "xx"}, 400, "language"),
        ({**GAME, "model": "a-dearer-one"}, 400, "no option “model”"),
        ({**GAME, "scenario": "a\x00b"}, 400, "scenario"),
        ({**GAME, "scenario": "absent"}, 404, "no such"),
    ],
)
def test_a_bad_request_for_a_seat_names_its_cause(seats, body, status, cause):
    answer = seats.post(body)

    assert answer[0] == status
    assert cause in answer[1]["message"]
    assert not Session.objects.exists()


def test_another_sites_page_cannot_start_a_game(seats):
    assert seats.post(GAME, {"Origin": "http://127.0.0.1:1"})[0] == 403
    assert seats.post(GAME, {"Origin": "null"})[0] == 403
    assert seats.post(GAME, {"Origin": seats.site.url})[0] == 201


def test_a_flood_of_frames_is_refused(player, settings):
    settings.ROGUE_RATE_LIMITS = True

    for _ in range(101):
        player.send(type="played", clip=1)

    assert player.until(type="error")["code"] == "rate_limited"


def test_a_second_game_on_a_case_whose_reveal_was_seen_is_kept_out_of_the_figures(jar):
    first = start_interrogation(jar, visitor="ana")
    Session.objects.update(revealed_at=timezone.now())

    assert start_interrogation(jar, visitor="ana").spoiled
    fresh = start_interrogation(jar, visitor="ben")
    assert set(Session.objects.of_people()) == {first, fresh}
