"""What the site calls for speech, whichever back end ROGUE_VOICE chooses."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator

from django.conf import settings

from providers.speech import catalogue, endpoint, local
from providers.speech.errors import SpeechUnavailable
from providers.speech.sentences import MAX_PIECE

logger = logging.getLogger(__name__)

DEADLINE_SECONDS = 15.0


async def synthesise(text: str, *, voice: int, language: str, payer: str = "") -> bytes:
    """One piece from `Sentences` as a whole WAV file. Cancelling gives up its place in line."""
    if settings.ROGUE_VOICE == "off":
        raise SpeechUnavailable("ROGUE_VOICE is off.")
    if not 0 < len(text.strip()) <= MAX_PIECE:
        raise SpeechUnavailable(f"A piece of speech has 1 to {MAX_PIECE} characters.")
    try:
        async with asyncio.timeout(DEADLINE_SECONDS):
            if settings.ROGUE_VOICE == "local":
                return await local.synthesise(text, voice, language)
            return await endpoint.synthesise(text, voice, payer)
    except TimeoutError:
        raise SpeechUnavailable(f"No audio came within {DEADLINE_SECONDS:g} seconds.") from None


def can_speak(language: str) -> bool:
    """Whether `synthesise` is worth calling now. Absent local voices start to download."""
    try:
        if settings.ROGUE_VOICE == "local":
            local.ready_voices(language)
        elif settings.ROGUE_VOICE == "endpoint":
            endpoint.configured()
    except SpeechUnavailable:
        return False
    return settings.ROGUE_VOICE != "off"


@contextlib.contextmanager
def running() -> Iterator[None]:
    """Have the voices of the site's language ready for the first sentence."""
    try:
        try:
            prepare()
        except SpeechUnavailable as error:
            logger.warning("%s Browsers will use their own voices.", error)
        yield
    finally:
        local.piper.stop()


def prepare() -> None:
    if settings.ROGUE_VOICE == "endpoint":
        endpoint.configured()
    elif settings.ROGUE_VOICE == "local":
        files = local.wanted_voices(settings.LANGUAGE_CODE)
        catalogue.fetch(files)
        for file in files:
            local.piper.submit("1", file, 1.0)  # Loads the voice while the site starts.
