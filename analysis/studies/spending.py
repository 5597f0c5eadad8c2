"""A study's budget. It is kept in the study's row, so that it holds across processes.

A call goes out only once the most that it can cost has been set aside. What a killed process had
set aside stays so, since the provider may have charged for those calls.
"""

import asyncio
from collections.abc import Awaitable, Callable
from decimal import Decimal

from channels.db import database_sync_to_async as in_database
from django.db.models import F

from analysis.studies.models import Study
from providers import caps
from providers.errors import Kind, ProviderError

A_DOLLAR = caps.A_DOLLAR


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.2g}"


class Purse:
    def __init__(self, study: Study, on_empty: Callable[[str], Awaitable[None]]) -> None:
        self.is_closed = False
        self._row = Study.objects.filter(pk=study.pk)
        self._budget = study.plan.budget
        self._on_empty = on_empty
        self._in_flight = self._settlements = 0
        self._settled = asyncio.Condition()

    async def reserve(self, most: Decimal) -> None:
        self.confirm()
        if self._budget is None or not most:
            return
        amount = _in_billionths(most)
        room = _in_billionths(Decimal(str(self._budget))) - amount
        affordable = self._row.filter(reserved__lte=room - F("spent"))
        while True:
            seen = self._settlements
            if await in_database(affordable.update)(reserved=F("reserved") + amount):
                self._in_flight += 1
                return
            if self._in_flight or seen != self._settlements:
                # Calls cost far less than their most, so there may be room when one has ended.
                await self._settlement_after(seen)
            else:
                await self._on_empty(
                    f"Its budget of {dollars(self._budget)} does not cover the next call, "
                    f"which could cost {dollars(float(most))}. Raise the budget to go on."
                )
            self.confirm()

    def confirm(self) -> None:
        if self.is_closed:
            raise ProviderError(Kind.OUT_OF_CREDIT, "The study is paused.")

    def charge(self, most: Decimal, cost: Decimal | None) -> None:
        held = self._held_for(most)
        if cost or (held and cost is not None):
            self._row.update(spent=F("spent") + _in_billionths(cost), reserved=F("reserved") - held)

    async def release(self, most: Decimal) -> None:
        self._in_flight -= bool(self._held_for(most))
        self._settlements += 1
        async with self._settled:
            self._settled.notify_all()

    def _held_for(self, most: Decimal) -> int:
        return 0 if self._budget is None else _in_billionths(most)

    async def _settlement_after(self, seen: int) -> None:
        async with self._settled:
            await self._settled.wait_for(lambda: self._settlements != seen)


def _in_billionths(amount: Decimal) -> int:
    return caps.Amount.of(amount).billionths
