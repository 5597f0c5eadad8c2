import asyncio
import io
import os
import sys
import wave

import numpy as np
import pytest

from games.live.speaker import source_of_voice
from providers.speech import local, voices
from providers.speech.check import check_speech
from providers.speech.errors import SpeechUnavailable
from tests.support.embedded import workers
from tests.support.waiting import eventually

LINE = "I was alone all morning."


def speak(text=LINE, voice=0, language="en"):
    return voices.synthesise(text, voice=voice, language=language)


def pitch_of(audio):
    """The median fundamental of the loud frames in hertz, by autocorrelation."""
    with wave.open(io.BytesIO(audio)) as file:
        rate = file.getframerate()
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").astype(float)
    frames = samples[: len(samples) // 1024 * 1024].reshape(-1, 1024)
    likeness = np.fft.irfft(np.abs(np.fft.rfft(frames[frames.std(1) > samples.std()], 2048)) ** 2)
    shortest, longest = rate // 400, rate // 60
    return rate / np.median(shortest + likeness[:, shortest:longest].argmax(1))


async def test_the_two_agents_sound_clearly_different(local_voices):
    assert pitch_of(await speak(voice=1)) > 1.3 * pitch_of(await speak(voice=0))


async def test_further_seats_get_the_voices_at_other_pitches(local_voices):
    assert pitch_of(await speak(voice=9)) > 1.15 * pitch_of(await speak(voice=7))


async def test_piper_stays_in_its_own_process_at_low_priority(local_voices):
    await speak("Yes.", language="en-GB")
    (worker,) = workers("piper_worker.py")
    assert "piper" not in sys.modules
    assert os.name != "posix" or worker.nice() > os.nice(0) or worker.nice() == 19


async def test_a_crowd_is_refused_at_once_and_leavers_free_their_places(local_voices):
    crowd = [asyncio.create_task(speak()) for _ in range(local.MAX_WAITING)]
    await asyncio.sleep(0)
    with pytest.raises(SpeechUnavailable, match="already has"):
        await speak()
    for task in crowd:
        task.cancel()
    await asyncio.wait(crowd)
    assert (await speak("Yes.")).startswith(b"RIFF")


async def test_a_crash_costs_one_piece(local_voices):
    await speak("Yes.")
    workers("piper_worker.py").pop().kill()
    with pytest.raises(SpeechUnavailable, match="Piper stopped"):
        await speak()
    assert "Piper spoke" in await check_speech()


def test_piper_starts_and_ends_with_the_site(local_voices):
    with voices.running():
        eventually(lambda: workers("piper_worker.py"))
    assert not workers("piper_worker.py")


async def test_a_language_with_no_voices_is_left_to_the_browser(local_voices):
    assert voices.can_speak("en")
    assert not voices.can_speak("../en")
    with pytest.raises(SpeechUnavailable, match="No Piper voices"):
        await speak(language="fi")


async def test_italian_is_fetched_on_first_need_and_a_broken_voice_is_named(local_voices, hub):
    for name in ("riccardo/x_low/it_IT-riccardo-x_low", "paola/medium/it_IT-paola-medium"):
        for ending in (".onnx", ".onnx.json"):
            hub.files[f"rhasspy/piper-voices/it/it_IT/{name}{ending}"] = b"{}"
    assert not voices.can_speak("it")
    eventually(lambda: voices.can_speak("it"))
    with pytest.raises(SpeechUnavailable, match=r"cannot use .*riccardo"):
        await speak(language="it")


def test_where_the_hub_refuses_the_italian_voices_the_browser_speaks(local_voices, hub, caplog):
    assert source_of_voice("it") == "browser"
    eventually(lambda: "Browsers will use their own voices" in caplog.text)
    asked = len(hub.requests)
    assert source_of_voice("it") == "browser"
    assert len(hub.requests) == asked


def test_without_its_voices_the_site_starts_with_a_warning(local_voices, hub, caplog):
    hub.unplug()
    with voices.running():
        assert not voices.can_speak("en")
    assert not hub.pauses
    assert "Browsers will use their own voices" in caplog.text
