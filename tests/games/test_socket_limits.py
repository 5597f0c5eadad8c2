"""No client can take more than its share of sockets or memory."""

import contextlib
import json
import socket

import pytest
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.uri import parse_uri

from games.live import announce, crowding
from games.models import Session, Task
from tests.support.provider import Answer, Gate
from tests.support.waiting import eventually

GAME = {"game": "interrogation", "scenario": "jar"}


def closing_code(client):
    with pytest.raises(ConnectionClosed) as closed:
        client.until(type="never")
    return closed.value.rcvd and closed.value.rcvd.code


@contextlib.contextmanager
def deaf_socket(site, path):
    """It shakes hands, and never reads again."""
    with socket.create_connection(("127.0.0.1", site.port)) as line:
        protocol = ClientProtocol(parse_uri(site.ws_url + path))
        line.sendall(protocol.connect().serialize())
        assert line.recv(12) == b"HTTP/1.1 101"
        yield line


@pytest.mark.parametrize("limit", ["MOST_ON_A_SEAT", "MOST_FROM_AN_ADDRESS", "MOST_IN_A_PROCESS"])
def test_a_socket_too_many_is_refused_in_words_until_another_closes(
    limit, provider, jar, seats, settings, monkeypatch
):
    settings.ROGUE_RATE_LIMITS = True
    monkeypatch.setattr(crowding, limit, 2)
    first = seats.as_program(**GAME)
    second = seats.open(first.path)
    second.until(type="state")

    third = seats.open(first.path)

    assert closing_code(third) == 4429
    assert [frame["code"] for frame in third.frames] == ["too_many_sockets"]
    assert first.act("ask", to="A", text="Still there?")["type"] == "ack"
    second.socket.close()
    eventually(lambda: crowding.open_sockets() == 1)
    assert seats.open(first.path).read()["type"] == "hello"


def test_a_full_seat_keeps_nobody_from_another(player, seats, monkeypatch):
    monkeypatch.setattr(crowding, "MOST_ON_A_SEAT", 1)

    assert seats.as_program(**GAME).act("ask", to="A", text="Well?")["type"] == "ack"


def test_a_client_that_never_reads_is_dropped_and_the_others_play_on(
    player, provider, site, _daphne
):
    from rogue_site.server import MAX_UNSENT_BYTES

    server, _ = _daphne()
    gate, piece = Gate(), 500_000
    provider.script(Answer("Nobody came.", gate=gate))
    player.act("ask", to="A", text="Who came?")
    player.until(type="delta")
    task, held = Task.objects.get(), []

    with deaf_socket(site, player.path) as line:
        (deaf,) = eventually(
            lambda: [
                each
                for each in list(server.connections)
                if getattr(each, "application_queue", None)
                and each.client_addr[1] == line.getsockname()[1]
            ]
        )
        unsent = deaf.transport
        while crowding.open_sockets() == 2:
            assert len(held) < 100, "it was never dropped"
            text = str(len(held) % 10) * piece
            site.run(announce.writing(task.session_id, task.key, text))
            player.until(type="delta", text=text)
            held.append(len(unsent.dataBuffer) - unsent.offset + unsent._tempDataLen)

    assert MAX_UNSENT_BYTES / 2 < max(held) < MAX_UNSENT_BYTES + 2 * piece
    gate.release()
    assert player.until(kind="answer")["text"] == "Nobody came."


def test_a_client_that_sends_far_faster_than_it_is_answered_is_dropped(player, seats):
    flooder = seats.open(player.path)
    flooder.until(type="state")
    frame = json.dumps({"type": "act", "id": "1", "action": {"kind": "verdict"}})

    with contextlib.suppress(ConnectionClosed):
        for _ in range(5000):
            flooder.socket.send(frame)

    assert closing_code(flooder) is None
    assert player.act("ask", to="A", text="Well?")["type"] == "ack"


def test_the_socket_of_a_deleted_game_is_told_so_and_closed(player, caplog):
    Session.objects.all().delete()

    player.send(type="act", id="1", action={"kind": "ask", "to": "A", "text": "Well?"})

    assert closing_code(player) == 4404
    assert player.frames[-1]["code"] == "not_found"
    assert crowding.open_sockets() == 0
    assert "Traceback" not in caplog.text
