import pytest

from providers.speech import endpoint, voices, wav
from providers.speech.check import check_speech
from providers.speech.errors import SpeechUnavailable
from tests.support.speech import SAMPLES, realtime_reply

LINE = "Where were you at 9:30 that night?"
CLIP = wav.from_pcm(SAMPLES, 24_000)

pytestmark = pytest.mark.usefixtures("transactional_db")


def speak(text=LINE, voice=0):
    return voices.synthesise(text, voice=voice, language="en")


async def test_seats_take_the_named_voices_in_turn(speech_route, settings):
    settings.ROGUE_VOICE_NAMES = ["low", "high"]
    assert [await speak(voice=seat) for seat in range(3)] == [CLIP] * 3
    assert [(r["path"], r["voice"], r["input"]) for r in speech_route.requests] == [
        ("/v1/audio/speech", name, LINE) for name in ("low", "high", "low")
    ]
    assert "tts-1 spoke" in await check_speech()


async def test_the_chat_key_goes_only_to_the_chat_host(speech_route, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "chat-key")
    await speak()
    settings.OPENAI_BASE_URL = speech_route.url
    await speak()
    monkeypatch.setenv("ROGUE_VOICE_KEY", "voice-key")
    await speak()
    elsewhere, at_home, own = (str(request["headers"]) for request in speech_route.requests)
    assert "chat-key" not in elsewhere + own
    assert "Bearer chat-key" in at_home
    assert "Bearer voice-key" in own


def test_openai_defaults_to_realtime_and_needs_a_key(settings, monkeypatch):
    settings.ROGUE_VOICE = "endpoint"
    assert not voices.can_speak("en")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    assert "realtime" in endpoint.configured().model


@pytest.mark.parametrize("url", ["localhost:8880", "http://", "http://localhost:port"])
def test_a_bad_url_is_named(settings, url):
    settings.ROGUE_VOICE_URL = url
    with pytest.raises(SpeechUnavailable, match="ROGUE_VOICE_URL"):
        endpoint.configured()


@pytest.mark.parametrize("unknown", [bytes(4), b"\xff" * 4])
async def test_a_streamed_wav_gets_its_true_length(speech_route, unknown):
    speech_route.audio = CLIP[:4] + unknown + CLIP[8:40] + unknown + CLIP[44:]
    assert await speak() == CLIP


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"status": 401, "audio": b"bad key sk-secret"}, r"^[^-]*401\. Check ROGUE_VOICE_KEY\.$"),
        ({"status": 500}, "HTTP 500"),
        ({"audio": b"<html>"}, "other than WAV"),
        ({"audio": CLIP[:44]}, "no audio"),
        ({"audio": CLIP + bytes(wav.MAX_BYTES)}, "sent over"),
        ({"bytes_lost": 10}, "broke off"),
    ],
)
async def test_a_faulty_route_leaves_the_piece_to_the_browser(speech_route, fault, message):
    vars(speech_route).update(fault)
    with pytest.raises(SpeechUnavailable, match=message):
        await speak()


async def test_a_silent_route_meets_a_deadline(speech_route, monkeypatch):
    monkeypatch.setattr(voices, "DEADLINE_SECONDS", 0.05)
    speech_route.delay = 2
    with pytest.raises(SpeechUnavailable, match="No audio came"):
        await speak()


async def test_nothing_is_sent_when_the_text_is_unfit_or_speech_is_off(speech_route, settings):
    for text in (" ", "long " * 100):
        with pytest.raises(SpeechUnavailable, match="characters"):
            await speak(text)
    settings.ROGUE_VOICE = "off"
    with pytest.raises(SpeechUnavailable, match="off"):
        await speak()
    assert not voices.can_speak("en")
    assert speech_route.requests == []


async def test_realtime_audio_is_joined_into_a_wav(realtime_api, monkeypatch):
    monkeypatch.setenv("ROGUE_VOICE_KEY", "voice-key")
    realtime_api.reply = lambda text: realtime_reply(text.replace("9:30", "nine thirty"))
    assert await speak(voice=1) == CLIP
    assert realtime_api.request.path == "/v1/realtime?model=gpt-realtime-2.1-mini"
    assert realtime_api.request.headers["Authorization"] == "Bearer voice-key"
    assert realtime_api.received[0]["session"]["audio"]["output"]["voice"] == "marin"


async def test_a_realtime_preamble_is_not_played(realtime_api):
    phases = {"commentary": "Sure, let me read that line aloud for you now.", "final_answer": LINE}
    events = [
        event | {"item_id": phase}
        for phase, words in phases.items()
        for event in realtime_reply(words)[:-1]
    ]
    items = [{"id": each, "type": "message", "role": "assistant", "phase": each} for each in phases]
    done = {"type": "response.done", "response": {"status": "completed", "output": items}}
    realtime_api.reply = lambda text: [*events, done]
    assert await speak() == CLIP


@pytest.mark.parametrize(
    ("events", "message"),
    [
        (realtime_reply("I was at home all night."), "something other than the text"),
        (realtime_reply(LINE, "incomplete"), "incomplete"),
        (realtime_reply(LINE)[:1], "closed before"),
        (realtime_reply(LINE)[2:], "no audio"),
        ([{"type": "error", "error": {"code": "invalid_value"}}], "invalid_value"),
        ([{"type": "response.output_audio.delta"}], "failed"),
        (["{broken"], "failed"),
    ],
)
async def test_a_faulty_realtime_reply_is_never_played(realtime_api, events, message):
    realtime_api.reply = lambda text: events
    with pytest.raises(SpeechUnavailable, match=message):
        await speak()


async def test_a_refused_realtime_key_is_explained(realtime_api):
    realtime_api.refusal = 401
    with pytest.raises(SpeechUnavailable, match="ROGUE_VOICE_KEY"):
        await speak()
