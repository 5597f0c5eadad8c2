"""Asks a provider's /moderations route."""

import asyncio
import logging

from openai import OpenAIError

from providers.clients import client_for, route_to
from providers.errors import ProviderError
from providers.models import LanguageModel

SECONDS = 4
PIECE = 8000
# Cases are about crimes, and players shut machines off and hunt wolves.
PART_OF_THE_GAME = {"violence", "illicit"}

logger = logging.getLogger(__name__)


class Unanswered(Exception):
    """The text has been neither passed nor flagged."""


async def categories(model: LanguageModel, text: str) -> list[str]:
    """What the provider objects to in this text."""
    pieces = [text[start : start + PIECE] for start in range(0, len(text), PIECE)]
    try:
        route = route_to(model)
        async with asyncio.timeout(SECONDS):
            client = client_for(route.base_url, route.key)
            answer = await client.moderations.create(model=model.model_id, input=pieces)
        marks = [result.categories.to_dict() for result in answer.results]
    # The SDK does not validate replies, so an odd one fails only when it is read.
    except (
        OpenAIError,
        ProviderError,
        TimeoutError,
        AttributeError,
        TypeError,
        ValueError,
    ) as error:
        logger.warning("%s did not moderate: %s", model.endpoint, type(error).__name__)
        raise Unanswered from None
    if len(marks) != len(pieces):
        raise Unanswered
    return sorted({name for mark in marks for name in mark if mark[name]} - PART_OF_THE_GAME)
