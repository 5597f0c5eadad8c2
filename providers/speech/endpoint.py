"""Speech from another server: its /audio/speech route, or the Realtime API."""

import os
from dataclasses import dataclass, field

import httpx2
import openai
from django.conf import settings
from django.db import DatabaseError

from providers import admission, switches
from providers.clients import OPENAI_KEY_VARIABLE, OPENAI_URL, client_for
from providers.errors import HeldBack
from providers.speech import realtime, wav
from providers.speech.errors import SpeechUnavailable
from providers.validators import origin_of, same_origin

REALTIME_MODEL = "gpt-realtime-2.1-mini"
SPEECH_MODEL = "tts-1"
# Low and high voices take turns, so that neighbouring seats differ.
REALTIME_VOICES = "cedar marin ash coral echo sage verse shimmer ballad alloy"
SPEECH_VOICES = "onyx nova echo shimmer fable alloy"


@dataclass(frozen=True)
class SpeechEndpoint:
    url: str
    key: str = field(repr=False)
    model: str
    voices: list[str]


def configured() -> SpeechEndpoint:
    chat_url = settings.OPENAI_BASE_URL or OPENAI_URL
    url = settings.ROGUE_VOICE_URL or chat_url
    if not origin_of(url):
        raise SpeechUnavailable("ROGUE_VOICE_URL must look like http://localhost:8880/v1.")
    key = os.environ.get("ROGUE_VOICE_KEY", "").strip()
    if not key and same_origin(url, chat_url):
        key = os.environ.get(OPENAI_KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SpeechUnavailable("The speech key has a stray character in it: paste it again.")
    is_openai = same_origin(url, OPENAI_URL)
    if is_openai and not key:
        raise SpeechUnavailable("Set ROGUE_VOICE_URL to a speech server, or ROGUE_VOICE_KEY.")
    model = settings.ROGUE_VOICE_MODEL or (REALTIME_MODEL if is_openai else SPEECH_MODEL)
    usual = REALTIME_VOICES if _is_realtime(model) else SPEECH_VOICES
    return SpeechEndpoint(url, key, model, settings.ROGUE_VOICE_NAMES or usual.split())


async def synthesise(text: str, voice: int, payer: str = "") -> bytes:
    endpoint = configured()
    if not endpoint.key:
        return await _synthesise(endpoint, text, voice)
    try:
        cost = (await switches.aread()).speech_price.scaleb(-6) * len(text)
        async with admission.at_a_price(cost, purpose="speech", base_url=endpoint.url, payer=payer):
            return await _synthesise(endpoint, text, voice)
    except (HeldBack, DatabaseError) as error:
        raise SpeechUnavailable(str(error)) from None


async def _synthesise(endpoint: SpeechEndpoint, text: str, voice: int) -> bytes:
    speak = realtime.speak if _is_realtime(endpoint.model) else _speak
    name = endpoint.voices[voice % len(endpoint.voices)]
    # A provider's own words are left out of these messages: some quote the key.
    try:
        return await speak(client_for(endpoint.url, endpoint.key), endpoint.model, name, text)
    except openai.APIStatusError as error:
        raise SpeechUnavailable.from_status(error.status_code) from None
    except (openai.OpenAIError, httpx2.HTTPError, OSError) as error:
        raise SpeechUnavailable(
            f"The speech endpoint cannot be reached, or broke off ({type(error).__name__})."
        ) from None


async def _speak(client: openai.AsyncOpenAI, model: str, voice: str, text: str) -> bytes:
    audio = bytearray()
    async with client.audio.speech.with_streaming_response.create(
        model=model, voice=voice, input=text, response_format="wav"
    ) as response:
        async for chunk in response.iter_bytes():
            audio += chunk
            wav.check_size(audio)
    return wav.with_true_lengths(bytes(audio))


def _is_realtime(model: str) -> bool:
    return "realtime" in model.lower()
