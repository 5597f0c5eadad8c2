import asyncio
import time

from django.conf import settings

from providers.speech import endpoint, local, voices


async def check_speech() -> str:
    """Speak a line in each of the first two voices, and say how it went.

    Raises SpeechUnavailable, whose message says what to fix.
    """
    if settings.ROGUE_VOICE == "off":
        return "off (ROGUE_VOICE=off)"
    await asyncio.to_thread(voices.prepare)
    for voice in (0, 1):
        started = time.perf_counter()
        await voices.synthesise(
            "I was in the archive all night.", voice=voice, language=settings.LANGUAGE_CODE
        )
    source = "Piper" if settings.ROGUE_VOICE == "local" else endpoint.configured().model
    return f"{source} spoke in two voices; a sentence took {time.perf_counter() - started:.2f} s"


def is_speech_expected() -> bool:
    """Piper is the default voice but an optional package, so a site may do without it."""
    return settings.ROGUE_VOICE != "local" or local.is_installed()
