"""A scope is a running total with a cap: the site's day, a visitor's day or a study's budget.

Totals are kept in the database, so that they hold across processes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from providers.errors import HeldBack, Why
from providers.models import ModelCall

A_DOLLAR = 10**9
UNLIMITED = 2**62


@dataclass(frozen=True)
class Amount:
    billionths: int = 0
    tokens: int = 0

    @classmethod
    def of(cls, dollars: Decimal | None, tokens: int = 0) -> "Amount":
        return cls(math.ceil((dollars or 0) * A_DOLLAR), tokens)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.billionths + other.billionths, self.tokens + other.tokens)

    def __sub__(self, other: "Amount") -> "Amount":
        return Amount(self.billionths - other.billionths, self.tokens - other.tokens)

    def shared_by(self, count: int) -> "Amount":
        return Amount(-(-self.billionths // count), -(-self.tokens // count))

    def fits(self, cap: "Amount") -> bool:
        return self.billionths <= cap.billionths and self.tokens <= cap.tokens


class Scope(Protocol):
    @property
    def key(self) -> str:
        """What the ledger calls it."""

    @property
    def cap(self) -> Amount: ...

    def share_of(self, amount: Amount) -> Amount:
        """Its part of what a call uses."""

    def add(self, amount: Amount, cost: int = 0) -> Amount:
        """Returns the new total, which stays locked until the transaction ends.

        `cost` is what an ended call is known to have cost, in billionths of a dollar.
        """

    def refusal(self, share: Amount, total: Amount) -> HeldBack:
        """Why this share, which would bring it to this total, is too much."""

    def note(self, refusal: HeldBack) -> None:
        """Keep the reason for those who wait."""


Shares = Sequence[tuple[Scope, Amount]]


def hold(shares: Shares) -> tuple[Scope, HeldBack] | None:
    """Add each share. If one passes its cap, say why: the caller must then roll back."""
    busy = None
    for scope, share in shares:
        if why := objection(scope, share, scope.add(share)):
            if why.why != Why.BUSY:
                return scope, why
            busy = scope, why
    return busy


def objection(scope: Scope, share: Amount, total: Amount) -> HeldBack | None:
    """Why a scope cannot take the share that brings it to this total, if it cannot.

    A call in flight counts at its most and will cost far less, so a scope that only such calls
    fill is busy, and not spent.
    """
    if total.fits(scope.cap):
        return None
    settled = total - _in_flight(scope)
    return HeldBack(Why.BUSY) if settled.fits(scope.cap) else scope.refusal(share, settled)


def _in_flight(scope: Scope) -> Amount:
    held = ModelCall.objects.in_flight().values_list("held", flat=True)
    shares = [each[scope.key] for each in held if each and scope.key in each]
    return Amount(*map(sum, zip(*shares, strict=True)))
