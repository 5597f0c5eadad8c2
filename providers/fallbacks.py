"""When a model's fallback may answer in its place."""

import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from channels.db import database_sync_to_async as in_database

from providers.errors import HeldBack, Kind, ProviderError
from providers.models import LanguageModel

T = TypeVar("T")

# The faults of an endpoint. A refusal or a bad reply is the model's own answer, and stands.
DOWN = {
    *(Kind.TIMEOUT, Kind.CONNECTION, Kind.SERVER, Kind.RATE_LIMIT, Kind.CUT, Kind.PROTOCOL),
    *(Kind.OUT_OF_CREDIT, Kind.AUTH, Kind.NOT_FOUND),
}
# For so long after a failure the fallback goes first, so that not every player waits to find out.
REST_SECONDS = 30.0

logger = logging.getLogger(__name__)

_failed_at: dict[int, float] = {}


async def either(
    model: LanguageModel, ask: Callable[[LanguageModel], Awaitable[T]], *, language: str
) -> T:
    """What `ask` gets from the model or, if that is down, from its fallback."""
    if model.fallback_id is None:
        return await ask(model)
    if model.pk in _failed_at and (spare := await in_database(_fallback_of)(model, language)):
        if time.monotonic() - _failed_at.get(model.pk, 0) < REST_SECONDS:
            try:
                return await ask(spare)
            except ProviderError as error:
                if not _is_down(error):
                    raise
                _failed_at.pop(model.pk, None)
                return await ask(model)
        _failed_at.pop(model.pk, None)
    try:
        return await ask(model)
    except ProviderError as error:
        if not (_is_down(error) and (spare := await in_database(_fallback_of)(model, language))):
            raise
        logger.warning("%s is down, so %s answers for it: %s", model, spare, error)
    _failed_at[model.pk] = time.monotonic()
    return await ask(spare)


def _is_down(error: ProviderError) -> bool:
    return error.kind in DOWN and not isinstance(error, HeldBack)


def _fallback_of(model: LanguageModel, language: str) -> LanguageModel | None:
    # The admin checks the briefing too, but the fallback's own row may have changed since.
    alike = LanguageModel.objects.filter(pk=model.fallback_id or 0, briefing=model.briefing)
    spare = alike.select_related("endpoint").first()
    return spare if spare and spare.speaks(language) else None
