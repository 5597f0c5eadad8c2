"""What an attempt passes before it is sent: the pause, a study's budget or the caps, the line."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any

from channels.db import database_sync_to_async as in_database
from django.db import transaction

from providers import budgets, caps, outage, right_of_way, switches, throttle
from providers.caps import Amount
from providers.errors import HeldBack, Kind, Why
from providers.models import LanguageModel, ModelCall

# The purpose of an operator's trial call, which is made even during a pause.
PROBE = "probe"


@dataclass(frozen=True)
class Ticket:
    """Leave to send one attempt."""

    most: Decimal = Decimal(0)
    budget: budgets.Budget | None = None
    reservation: caps.Reservation | None = None

    async def close(self, call: ModelCall, *, accepted: bool) -> ModelCall:
        """Write the attempt in the ledger and correct what was set aside for it, in one go."""
        write = partial(self._write, call, accepted)
        # A process that is stopping cannot wait for the database.
        await self._finish(write, patiently=call.outcome != ModelCall.CANCELLED)
        return call

    async def give_back(self, budget: budgets.Budget) -> None:
        await self._finish(partial(budget.charge, self.most, Decimal(0)))

    async def _finish(self, write: Callable[[], None], *, patiently: bool = False) -> None:
        try:
            await (outage.outlast(in_database(write)) if patiently else in_database(write)())
        finally:
            if self.budget:
                await self.budget.release(self.most)

    def _write(self, call: ModelCall, accepted: bool) -> None:
        if call.pk:
            # An earlier try got this far. If it was rolled back, the number may now be another's.
            if ModelCall.objects.filter(pk=call.pk, started_at=call.started_at).exists():
                return
            call.pk = None
        with transaction.atomic() if self.budget or self.reservation else nullcontext():
            call.save()
            if self.budget:
                self.budget.charge(self.most, call.cost if accepted else Decimal(0))
            if self.reservation and (used := _used_by(call, accepted)):
                self.reservation.settle(used)


@asynccontextmanager
async def admitted(
    model: LanguageModel, body: dict[str, Any], owner: str, purpose: str
) -> AsyncIterator[Ticket]:
    """Raises HeldBack, or a budget's refusal. Whoever gets the ticket must close it."""
    if budget := budgets.current.get():
        async with _within_budget(budget, model, body, owner) as ticket:
            yield ticket
        return
    async with throttle.place_at(model.endpoint, patient=False, owner=owner):
        limits = await switches.aread()
        if limits.paused and purpose != PROBE:
            raise HeldBack(Why.PAUSED)
        if model.is_free:
            yield Ticket()
        else:
            prompt, reply = budgets.most_tokens(model, body)
            most = Amount.of(model.cost(prompt, reply), prompt + reply)
            with right_of_way.taken():
                reservation = await outage.outlast(partial(caps.reserve, limits, owner, most))
            yield Ticket(reservation=reservation)


@asynccontextmanager
async def _within_budget(
    budget: budgets.Budget, model: LanguageModel, body: dict[str, Any], owner: str
) -> AsyncIterator[Ticket]:
    ticket = Ticket(model.cost(*budgets.most_tokens(model, body)) or Decimal(0), budget)
    patient, is_handed_over = not throttle.has_players.get(), False
    await budget.reserve(ticket.most)
    try:
        while True:
            async with throttle.place_at(model.endpoint, patient=patient, owner=owner):
                paused = (await switches.aread()).paused
                budget.confirm()
                if not paused:
                    is_handed_over = True
                    yield ticket
                    return
            await asyncio.sleep(switches.POLL_SECONDS)
    finally:
        if not is_handed_over:
            await asyncio.shield(ticket.give_back(budget))


def _used_by(call: ModelCall, accepted: bool) -> Amount | None:
    """None if nobody knows: a provider that was left in mid-thought may charge for it."""
    if call.prompt_tokens is not None:
        return Amount.of(call.cost, call.prompt_tokens + (call.reply_tokens or 0))
    return None if accepted or call.outcome in (Kind.TIMEOUT, ModelCall.CANCELLED) else Amount()
