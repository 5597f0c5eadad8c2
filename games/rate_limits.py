import ipaddress
import logging
import math
import re
import threading
import time
from functools import cache

from django.conf import settings
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage, storage_from_string
from limits.strategies import MovingWindowRateLimiter
from redis import RedisError

from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _

STARTS_PER_VISITOR = parse("20 per 10 minutes")
# Room for a class of 30 behind one address, each as quick as one visitor may be.
STARTS_PER_ADDRESS = parse("600 per 10 minutes")
FRAMES_PER_SOCKET = parse("100 per 10 seconds")
REDIS_TIMEOUT_SECONDS = 0.5
REDIS_REST_SECONDS = 10

logger = logging.getLogger(__name__)


class _Forgetful(MemoryStorage):
    """MemoryStorage keeps the name of all it has ever counted, and walks them after each hit."""

    _changing = threading.Lock()

    def acquire_entry(self, key: str, limit: int, expiry: int, amount: int = 1) -> bool:
        with self._changing:
            if key not in self.events:
                for quiet in [name for name, hits in self.events.copy().items() if not hits]:
                    self.clear(quiet)
            return super().acquire_entry(key, limit, expiry, amount)


_in_this_process = MovingWindowRateLimiter(_Forgetful())
_redis_failed_at = -math.inf


def count_start(*, address: str, visitor: str = "") -> None:
    # The visitor first, so that one pupil's refused clicks do not use up the class's share.
    if visitor:
        count(STARTS_PER_VISITOR, visitor)
    count(STARTS_PER_ADDRESS, network_of(address))


def count_frame(socket: str) -> None:
    if settings.ROGUE_RATE_LIMITS and not _in_this_process.hit(FRAMES_PER_SOCKET, socket):
        raise _too_fast(FRAMES_PER_SOCKET)


def count(limit: RateLimitItem, who: str) -> None:
    """Across processes where there is Redis; while it is down, each process counts for itself."""
    if settings.ROGUE_RATE_LIMITS and not _hit(limit, who):
        raise _too_fast(limit)


def network_of(address: str) -> str:
    """One household has a whole /64 of IPv6 addresses to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def _hit(limit: RateLimitItem, who: str) -> bool:
    global _redis_failed_at
    if settings.REDIS_URL and time.monotonic() - _redis_failed_at > REDIS_REST_SECONDS:
        try:
            return _in_redis(settings.REDIS_URL).hit(limit, who)
        except RedisError as error:
            _redis_failed_at = time.monotonic()
            logger.warning("Rate limits are counted without Redis (%s).", type(error).__name__)
    return _in_this_process.hit(limit, who)


@cache
def _in_redis(url: str) -> MovingWindowRateLimiter:
    wait = REDIS_TIMEOUT_SECONDS
    # redis-py, which REDIS_URL is written for, has another name for this scheme.
    url = re.sub("^unix://", "redis+unix://", url)
    storage = storage_from_string(url, socket_timeout=wait, socket_connect_timeout=wait)
    return MovingWindowRateLimiter(storage)


def _too_fast(limit: RateLimitItem) -> Refusal:
    return Refusal(
        "rate_limited",
        _("Not so fast: the limit is %(amount)d in %(seconds)d seconds. Try again shortly."),
        amount=limit.amount,
        seconds=limit.get_expiry(),
    )
