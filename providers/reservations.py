"""A call's row in the ledger is its reservation.

One transaction takes the call's place at its endpoint, counts the most that it can use in each
scope and writes the row. Another completes the row and corrects the count. What a killed process
never corrects stays counted, since the provider may charge for it.
"""

import asyncio
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, field
from datetime import timedelta
from functools import partial

from channels.db import database_sync_to_async as in_database
from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import QuerySet

from providers import ledger, outage, pace, scopes
from providers.models import ModelCall
from providers.scopes import Amount, Scope
from rogue_common import database_time

# A call whose process is silent for so long is no longer in flight, and loses its place.
LEASE = timedelta(seconds=15)
RENEW_SECONDS = 2.0

_in_flight: set[int] = set()
_renewed_at = -math.inf


@dataclass
class Reservation:
    call: ModelCall
    most: Amount
    # Run in the database's thread. Always in one order, against deadlock: the site comes last.
    find_scopes: Callable[[], Sequence[Scope]]
    # Whether a game waits for the call, and should be told of a refusal.
    is_awaited: bool = True
    _scopes: Sequence[Scope] = field(default=(), init=False)

    async def open(self, claim: pace.Claim | None = None) -> None:
        """After this the call may be sent. Raises HeldBack or NoPlace, with nothing counted."""
        opening = asyncio.ensure_future(in_database(self._open)(claim))
        try:
            await asyncio.shield(opening)
        except asyncio.CancelledError:
            # The database's thread carries on regardless.
            if await asyncio.gather(opening, return_exceptions=True) == [None]:
                await self.give_back()
            raise

    async def give_back(self) -> None:
        """It was never sent."""
        self.call.outcome = ModelCall.CANCELLED
        await asyncio.shield(self.settle(Amount()))

    @contextmanager
    def renewed(self) -> Iterator[None]:
        _in_flight.add(pk := self.call.pk)
        renewing = asyncio.create_task(_renew())
        try:
            yield
        finally:
            renewing.cancel()
            _in_flight.discard(pk)

    async def settle(self, used: Amount | None) -> None:
        """Store how the call ended. If nobody knows what it used, it stays counted at its most."""
        write = partial(in_database(self._settle), self.most if used is None else used)
        # A process that is stopping cannot wait for the database.
        await (write() if self.call.outcome == ModelCall.CANCELLED else outage.outlast(write))

    def _open(self, claim: pace.Claim | None) -> None:
        call = self.call
        if call.pk:
            # An earlier try got this far. If it was rolled back, the number may now be another's.
            ours = ModelCall.objects.filter(pk=call.pk, started_at=call.started_at)
            if _extend(ours):
                return
            call.pk = None
        self._scopes = self.find_scopes()
        shares = [(scope, scope.share_of(self.most)) for scope in self._scopes]
        no_place = refused = None
        with transaction.atomic():
            if claim and (no_place := pace.take_place(claim)):
                pass  # Its claim to be first is committed.
            elif refused := scopes.hold(shares):
                transaction.set_rollback(True)
            else:
                call.held = {scope.key: astuple(share) for scope, share in shares}
                call.counted = self.most.billionths
                ledger.write_ahead(call, until=database_time.now() + LEASE)
        if no_place:
            raise no_place
        if refused:
            scope, why = refused
            if self.is_awaited:
                scope.note(why)
            raise why

    def _settle(self, used: Amount) -> None:
        self.call.counted = used.billionths
        cost = Amount.of(self.call.cost).billionths
        with transaction.atomic(savepoint=False):
            if ledger.write_end(self.call):
                for scope in self._scopes:
                    scope.add(scope.share_of(used) - scope.share_of(self.most), cost)


async def _renew() -> None:
    """Whichever call wakes first renews the leases of all in this process."""
    global _renewed_at
    while True:
        await asyncio.sleep(RENEW_SECONDS)
        if time.monotonic() - _renewed_at >= RENEW_SECONDS:
            _renewed_at = time.monotonic()
            calls = ModelCall.objects.filter(pk__in=list(_in_flight), held_until__isnull=False)
            with suppress(DatabaseError):
                await in_database(_extend)(calls)


@transaction.atomic
def _extend(calls: QuerySet[ModelCall]) -> int:
    """The transaction begins first, so that the clock is read after any wait for the database."""
    return calls.update(held_until=database_time.now() + LEASE)
