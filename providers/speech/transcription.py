"""Text from speech, by the speech endpoint's /audio/transcriptions route."""

import asyncio
from decimal import Decimal

import httpx2
import openai
from django.db import DatabaseError

from providers import admission, switches
from providers.clients import client_for
from providers.errors import HeldBack, Why
from providers.speech import wav
from providers.speech.endpoint import SpeechEndpoint, configured
from providers.speech.errors import SpeechUnavailable

# Samples are mono, signed and 16-bit. Unlike a compressed clip's, their size proves their length.
RATE = 16_000
BYTES_A_SECOND = 2 * RATE
DEADLINE_SECONDS = 20


async def transcribe(
    samples: bytes, *, model: str, language: str, price_a_minute: Decimal, payer: str
) -> str:
    """Raises HeldBack or SpeechUnavailable. Each try counts in full against the caps."""
    endpoint = configured()
    try:
        if (await switches.aread()).paused:
            raise HeldBack(Why.PAUSED)
        if not endpoint.key:
            return await _transcribe(endpoint, samples, model, language)
        cost = price_a_minute * len(samples) / (60 * BYTES_A_SECOND)
        paid = admission.at_a_price(cost, purpose="dictation", base_url=endpoint.url, payer=payer)
        async with paid:
            return await _transcribe(endpoint, samples, model, language)
    except DatabaseError as error:
        raise SpeechUnavailable(f"It could not be counted against the caps: {error}") from None


async def _transcribe(endpoint: SpeechEndpoint, samples: bytes, model: str, language: str) -> str:
    code = language.partition("-")[0]
    # This family takes a list of the possible languages, and must not be sent both.
    is_listed = model.startswith("gpt-transcribe")
    # A provider's own words are left out of these messages: some quote the key.
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            heard = await client_for(endpoint.url, endpoint.key).audio.transcriptions.create(
                file=("question.wav", wav.from_pcm(samples, RATE), "audio/wav"),
                model=model,
                language=openai.omit if is_listed else code,
                languages=[code] if is_listed else openai.omit,
            )
    except openai.APIStatusError as error:
        raise SpeechUnavailable(f"The endpoint answered HTTP {error.status_code}.") from None
    except (openai.OpenAIError, httpx2.HTTPError, OSError, ValueError) as error:
        raise SpeechUnavailable(f"The endpoint gave no answer ({type(error).__name__}).") from None
    if not isinstance(text := getattr(heard, "text", None), str):
        raise SpeechUnavailable("The endpoint's answer is not JSON with a `text`.")
    return text
