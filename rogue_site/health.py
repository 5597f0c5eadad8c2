"""/healthz: 200 when a game can be played, else 503 with the causes.

Anyone may read it, so a cause names no host, path or key. It makes no model call.
/livez asks nothing of the database or Redis: it fails only when a restart would help.
"""

import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

import redis
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from providers import selection
from providers.embedded import server as embedded
from rogue_common import preflight
from scenarios.models import Scenario


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    found = list(problems())
    return JsonResponse({"ready": not found, "problems": found}, status=503 if found else 200)


@never_cache
@require_safe
def livez(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"alive": True})


def problems() -> Iterator[str]:
    try:
        if not Scenario.objects.playable().exists():
            yield "No case is published."
        if selection.uses_embedded() and not _embedded_model_listens():
            yield "The embedded model is not running."
    except DatabaseError:
        yield "The database does not answer, or is not migrated."
    try:
        preflight.ping_redis()
    except (redis.RedisError, ValueError):
        yield "Redis does not answer."


def _embedded_model_listens() -> bool:
    address = embedded.address()
    if not address:
        return False
    url = urlsplit(address.base_url)
    try:
        # The address stays published while a crashed model is being restarted.
        socket.create_connection((url.hostname, url.port or 80), timeout=1).close()
    except OSError:
        return False
    return True


urlpatterns = [path("healthz", healthz, name="healthz"), path("livez", livez, name="livez")]
