import pytest
from django.urls import reverse

from games.models import Seat, Session
from games.starting import start
from providers import caps
from providers.models import Tally
from rogue_games.free_chat.rules import FreeChat
from tests.support.provider import Answer, Gate

SPEECH = "The butler opened it. He took twelve of them. I saw it all."


@pytest.fixture
def speech(provider, settings):
    settings.ROGUE_VOICE = "endpoint"
    settings.ROGUE_VOICE_URL = provider.base_url
    settings.ROGUE_VOICE_MODEL = "scripted-voice"
    provider.respond = lambda body: SPEECH
    return provider.speech_requests


@pytest.fixture
def listener(speech, jar, seats):
    return seats.as_program(game="interrogation", voice=True)


@pytest.fixture
def paid(speech, set_caps, monkeypatch):
    """A cent a character."""
    monkeypatch.setenv("ROGUE_VOICE_KEY", "a-paid-key")
    set_caps(speech_price=10_000)


def cents_of(who):
    tally = Tally.objects.filter(payer=caps.payer_named(who)).first() or Tally()
    return tally.billionths * 100 / caps.A_DOLLAR


def test_the_first_sentence_is_heard_while_the_rest_is_still_being_written(
    listener, provider, speech
):
    gate = Gate(after=6)
    provider.script(Answer(SPEECH, gate=gate))
    listener.act("ask", to="A", text="Who?")

    clip = listener.until(type="audio")
    assert (clip["seat"], clip["wav"][:4]) == ("A", b"RIFF")
    assert not listener.all(kind="answer")
    gate.release()
    while not speech[-1].body["input"].endswith("all."):
        listener.until(type="audio")

    assert " ".join(request.body["input"] for request in speech) == SPEECH


def test_two_agents_answering_at_once_speak_one_after_the_other_in_two_voices(
    listener, provider, speech
):
    provider.respond = lambda body: "The butler opened the jar."
    listener.act("ask", to="both", text="Who?")

    while len(listener.clips) < 2:
        listener.read()

    assert {clip["seat"] for clip in listener.clips} == {"A", "B"}
    assert len({request.body["voice"] for request in speech}) == 2


def test_slow_speech_does_not_hold_up_the_text(listener, provider):
    provider.speech_delay = 60
    listener.act("ask", to="A", text="Who?")

    assert listener.until(kind="answer")["text"] == SPEECH
    assert not listener.clips


def test_nothing_is_synthesised_while_muted_nor_for_what_was_missed(listener, provider, speech):
    listener.send(type="voice", on=False)
    listener.act("ask", to="A", text="Who?")
    listener.until(kind="answer")
    listener.send(type="voice", on=True)
    provider.script("Only this.")

    listener.act("ask", to="B", text="Who?")
    listener.until(type="audio")

    assert [request.body["input"] for request in speech] == ["Only this."]


def test_nothing_is_synthesised_for_a_seat_that_never_asked_for_a_voice(speech, provider, player):
    player.act("ask", to="A", text="Who?")
    player.until(kind="answer")
    player.send(type="voice", on=True)
    provider.script("Only this.")

    player.act("ask", to="B", text="Who?")

    assert player.until(type="audio")["seat"] == "B"
    assert [request.body["input"] for request in speech] == ["Only this."]


def test_the_browser_speaks_when_the_server_cannot(listener, provider, settings):
    settings.ROGUE_VOICE_URL = provider.base_url + "/no-speech-here"
    listener.act("ask", to="B", text="Who?")

    say = listener.until(type="say")

    assert (say["seat"], say["text"], say["voice"]) == ("B", "The butler opened it.", 1)


def test_no_more_speech_is_made_until_a_client_has_played_what_it_has(
    listener, speech, monkeypatch
):
    monkeypatch.setattr("games.live.speaker.MOST_UNPLAYED_BYTES", 1)
    listener.act("ask", to="A", text="Who?")
    first = listener.until(type="audio")
    listener.seen(kind="answer")
    with pytest.raises(TimeoutError):
        listener.until(timeout=0.3, type="audio")
    assert [request.body["input"] for request in speech] == ["The butler opened it."]

    listener.send(type="played", clip=first["clip"])

    listener.until(type="audio")
    assert speech[1].body["input"].startswith("He took twelve of them.")


def test_reasoning_is_never_voiced(listener, provider, speech):
    chunks = [{"reasoning_content": "MARKER one. "}, "<thi", "nk>MARKER two. </th", "ink>", SPEECH]
    provider.script(Answer(chunks=chunks))
    listener.act("ask", to="A", text="Who?")

    while not (speech and speech[-1].body["input"].endswith("all.")):
        listener.until(type="audio")

    assert " ".join(request.body["input"] for request in speech) == SPEECH


@pytest.mark.parametrize(
    ("visitor", "watching", "payer"),
    [("ben", False, "ben"), ("cy", True, "cy"), ("", True, "127.0.0.1")],
)
def test_paid_speech_counts_against_whoever_listens(paid, seats, visitor, watching, payer):
    sides = {"A": Seat.for_person("ana"), "B": Seat.for_person("ben")}
    session = start(FreeChat, FreeChat.settings_type(), sides, session=Session(public=True))
    listener = seats.as_visitor(session, visitor, watching=watching)
    listener.send(type="voice", on=True)
    listener.act("dance")  # Refused, by which time the sound is on.

    seats.as_visitor(session, "ana").act("message", text="Ten chars.")

    listener.until(type="audio")
    nothing = dict.fromkeys(["ana", "ben", "cy", "127.0.0.1"], 0)
    assert {who: cents_of(who) for who in nothing} == nothing | {payer: 10}


def test_a_programs_speech_counts_against_its_address(paid, listener, provider):
    provider.script("Ten chars.")
    listener.act("ask", to="A", text="Who?")

    listener.until(type="audio")

    assert cents_of("127.0.0.1") == 10


def test_a_game_is_not_said_to_wait_when_only_its_speech_is_refused(
    paid, listener, set_caps, client
):
    set_caps(daily_dollars=0)
    listener.act("ask", to="A", text="Who?")

    listener.until(type="say")

    assert client.get(reverse("game-service", args=[listener.id])).json()["held"] is None
