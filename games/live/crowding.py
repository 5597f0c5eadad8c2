"""How many sockets this process holds: in all, from one address, and on one seat."""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.conf import settings

from games.models import Seat
from games.rate_limits import network_of
from games.rules.refusal import Refusal
from games.rules.refusal import gettext_noop as _

MOST_IN_A_PROCESS = 5000
# Room for several classes behind one address, with a few tabs each.
MOST_FROM_AN_ADDRESS = 300
# A phone that changes networks leaves a dead socket behind for up to a minute.
MOST_ON_A_SEAT = 10

_open: Counter[tuple[str, object]] = Counter()


def in_process() -> AbstractContextManager[None]:
    return _counted(("process", None), MOST_IN_A_PROCESS)


def from_address(address: str) -> AbstractContextManager[None]:
    if not settings.ROGUE_RATE_LIMITS:
        return nullcontext()
    return _counted(("address", network_of(address)), MOST_FROM_AN_ADDRESS)


def on_seat(seat: Seat) -> AbstractContextManager[None]:
    return _counted(("seat", seat.pk), MOST_ON_A_SEAT)


def open_sockets() -> int:
    return _open["process", None]


@contextmanager
def _counted(who: tuple[str, object], limit: int) -> Iterator[None]:
    if _open[who] >= limit:
        message = _("Too many connections are open: the limit is %(limit)d. Try again shortly.")
        raise Refusal("too_many_sockets", message, limit=limit)
    _open[who] += 1
    try:
        yield
    finally:
        _open[who] -= 1
        if not _open[who]:
            del _open[who]
