import io
import wave
from decimal import Decimal

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import reverse

from booth.models import Dictation, Listener
from games import absence
from games.models import Seat, Turn
from moderation import screen
from moderation.models import Policy
from providers import caps
from providers.models import Tally

A_SECOND = b"\x01\x02" * 16_000


@pytest.fixture
def game(case, client, transcriber):
    return client.post(reverse("case", args=["jar"])).url


def speak(client, game, samples=A_SECOND):
    return client.post(f"{game}dictation/audio/", samples, "application/octet-stream")


def test_speech_comes_back_as_a_draft_and_plays_no_turn(client, game, transcriber):
    turns = Turn.objects.count()
    assert speak(client, game).json() == {"text": "Who opened it?"}
    (sent,) = transcriber.requests
    assert sent["path"] == "/v1/audio/transcriptions"
    assert (sent["model"], sent["languages[]"]) == (b"gpt-transcribe", b"en")
    assert "language" not in sent
    with wave.open(io.BytesIO(sent["file"])) as sound:
        assert (sound.getframerate(), sound.readframes(99_999)) == (16_000, A_SECOND)
    assert Turn.objects.count() == turns


def test_other_models_are_sent_the_one_language(client, game, transcriber):
    Dictation.objects.update(model="whisper-1")
    speak(client, game)
    (sent,) = transcriber.requests
    assert sent["language"] == b"en" and "languages[]" not in sent


def test_only_the_player_of_a_running_game_is_heard(client, game, transcriber):
    assert speak(Client(), game).status_code == 404
    assert Client().get(f"{game}dictation/").json()["listener"] == "nobody"
    absence.leave(Seat.objects.get(holder="person"))
    assert speak(client, game).status_code == 404
    assert transcriber.requests == []


def test_nothing_is_sent_unless_the_operator_chose_the_endpoint(client, game):
    Dictation.objects.update(listener=Listener.BROWSER)
    assert speak(client, game).status_code == 404


def test_a_site_for_minors_has_no_microphone(client, game):
    Policy.objects.update_or_create(pk=1, defaults={"for_minors": True})
    screen.forget()
    assert client.get(f"{game}dictation/").json()["listener"] == "nobody"
    assert speak(client, game).status_code == 404


@pytest.mark.parametrize(
    ("size", "status"), [(0, 400), (32_001, 400), (640_000, 200), (640_002, 413)]
)
def test_a_clip_lasts_twenty_seconds_at_most(client, game, transcriber, size, status):
    assert speak(client, game, bytes(size)).status_code == status
    assert len(transcriber.requests) == (status == 200)


def test_the_eleventh_clip_in_a_minute_is_refused(client, game, settings):
    settings.ROGUE_RATE_LIMITS = True
    assert [speak(client, game).status_code for _ in range(11)] == [200] * 10 + [429]


def test_the_chat_key_does_not_go_to_another_server(client, game, transcriber, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-chat")
    speak(client, game)
    monkeypatch.setenv("ROGUE_VOICE_KEY", "sk-voice")
    speak(client, game)
    keys = [sent["headers"]["Authorization"] for sent in transcriber.requests]
    assert keys == ["Bearer none", "Bearer sk-voice"]


def test_the_caps_and_the_pause_hold(client, game, transcriber, set_caps, monkeypatch):
    monkeypatch.setenv("ROGUE_VOICE_KEY", "sk-voice")
    Dictation.objects.update(price=60)
    set_caps(daily_dollars=Decimal("1.5"), visitor_dollars=None)
    assert [speak(client, game).status_code for _ in range(2)] == [200, 503]
    spent = dict(Tally.objects.values_list("payer", "billionths"))
    assert spent == {Tally.SITE: 10**9, caps.payer_named(client.session["visitor"]): 10**9}
    set_caps(daily_dollars=None, paused=True)
    assert speak(client, game).status_code == 503
    assert len(transcriber.requests) == 1


def test_a_clip_that_cannot_be_counted_is_not_sent(client, game, transcriber, monkeypatch):
    def is_full(*call):
        raise OperationalError("database or disk is full")

    monkeypatch.setenv("ROGUE_VOICE_KEY", "sk-voice")
    monkeypatch.setattr("providers.scopes.hold", is_full)

    assert "could not be transcribed" in speak(client, game).json()["error"]
    assert transcriber.requests == []


@pytest.mark.parametrize(
    ("status", "reply"),
    [(401, b'{"error": "sk-voice"}'), (200, b"<sk-voice"), (200, b'{"text": 1}'), (200, b"[]")],
)
def test_a_failure_is_not_taken_for_speech(client, game, transcriber, caplog, status, reply):
    transcriber.status, transcriber.reply = status, reply
    response = speak(client, game)
    assert response.status_code == 502
    assert "not transcribed" in caplog.text
    assert "sk-voice" not in response.text + caplog.text


def test_the_admin_refuses_an_endpoint_that_is_not_set(admin_client):
    page = admin_client.get(reverse("admin:booth_dictation_changelist")).url
    choice = {"listener": "endpoint", "model": "whisper", "price": "0"}
    assert "Set ROGUE_VOICE_URL" in admin_client.post(page, choice).text
    admin_client.post(page, choice | {"listener": "nobody"})
    assert Dictation.get().listener == Listener.NOBODY
