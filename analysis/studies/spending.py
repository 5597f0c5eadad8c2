"""A study's scope: its row counts what its calls use, against its budget if it has one."""

from collections.abc import Awaitable, Callable
from decimal import Decimal

from django.db import connection

from analysis.studies.models import Study
from providers.errors import HeldBack, Kind, ProviderError, Why
from providers.scopes import A_DOLLAR, UNLIMITED, Amount

# The ORM cannot return what it has updated.
_ADD = """
    UPDATE analysis_study SET spent = spent + %s, reserved = reserved + %s WHERE id = %s
    RETURNING spent + reserved
"""


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.2g}"


class Purse:
    def __init__(self, study: Study, on_empty: Callable[[str], Awaitable[None]]) -> None:
        self.is_closed = False
        self.key = f"study {study.pk}"
        self.is_set = (budget := study.plan.budget) is not None
        most = Amount.of(Decimal(str(budget))).billionths if self.is_set else UNLIMITED
        self.cap = Amount(most, UNLIMITED)
        self._pk, self._on_empty = study.pk, on_empty

    def share_of(self, amount: Amount) -> Amount:
        return Amount(amount.billionths)

    def add(self, amount: Amount, cost: int = 0) -> Amount:
        if not (amount.billionths or cost):
            return Amount()
        with connection.cursor() as cursor:
            cursor.execute(_ADD, [cost, amount.billionths - cost, self._pk])
            return Amount(sum(total for (total,) in cursor.fetchall()))

    def refusal(self, share: Amount, total: Amount) -> HeldBack:
        budget, most = (dollars(each.billionths / A_DOLLAR) for each in (self.cap, share))
        counted = dollars((total - share).billionths / A_DOLLAR)
        message = (
            f"Its budget of {budget} does not cover the next call, which could cost {most}, "
            f"with {counted} counted so far. Raise the budget to go on."
        )
        return HeldBack(Why.BUDGET, message, setting="budget")

    def note(self, refusal: HeldBack) -> None:
        """Nobody asks: the study waits, or pauses with the reason."""

    def confirm(self) -> None:
        if self.is_closed:
            raise ProviderError(Kind.OUT_OF_CREDIT, "The study is paused.")

    async def run_out(self, refusal: HeldBack) -> None:
        advice = "" if self.is_set else " Give the plan a budget, or resume after midnight UTC."
        await self._on_empty(f"{refusal}{advice}")
        self.confirm()
