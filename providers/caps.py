"""The site's daily caps. They are counted in the database, so that they hold across processes.

A call is counted at the most that it can use before it is sent, and corrected when it ends. What a
killed process never corrects stays counted until the day ends: the provider may charge for it.
"""

import asyncio
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from channels.db import database_sync_to_async as in_database
from django.db import connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from providers import switches
from providers.errors import HeldBack, Why
from providers.models import Bill, Caps, LanguageModel, Tally

A_DOLLAR = 10**9
UNLIMITED = 2**62
# New games leave this much of a cap to the games under way.
KEPT_FOR_GAMES_UNDER_WAY = 0.1
# Generous figures for a game's first call, as `budgets.most_tokens` counts.
FIRST_PROMPT, FIRST_REPLY = 6000, 400
# Longer than a game that is held back waits between tries.
REFUSAL_STANDS = timedelta(seconds=30)
PAYERS_ARE_KEPT = timedelta(days=7)

# The ORM has no conditional upsert, and would take several times the CPU on every call.
_ADD = """
    INSERT INTO providers_tally (day, payer, billionths, tokens) VALUES (%s, %s, %s, %s)
    ON CONFLICT (day, payer) DO UPDATE SET
        billionths = providers_tally.billionths + excluded.billionths,
        tokens = providers_tally.tokens + excluded.tokens
    RETURNING billionths, tokens
"""
_PAYERS = "SELECT payer FROM providers_bill WHERE owner = %s ORDER BY payer"


@dataclass(frozen=True)
class Amount:
    billionths: int = 0
    tokens: int = 0

    @classmethod
    def of(cls, dollars: Decimal | None, tokens: int = 0) -> "Amount":
        return cls(math.ceil((dollars or 0) * A_DOLLAR), tokens)

    def shared_by(self, count: int) -> "Amount":
        return Amount(-(-self.billionths // count), -(-self.tokens // count))

    def fits(self, cap: "Amount") -> bool:
        return self.billionths <= cap.billionths and self.tokens <= cap.tokens


@dataclass(frozen=True)
class Reservation:
    day: date
    payers: tuple[str, ...]
    most: Amount

    def settle(self, used: Amount) -> None:
        with transaction.atomic(savepoint=False):
            for (payer, held), (_, due) in zip(
                self.shares(self.most), self.shares(used), strict=True
            ):
                _add(self.day, payer, due.billionths - held.billionths, due.tokens - held.tokens)

    def shares(self, amount: Amount) -> Iterator[tuple[str, Amount]]:
        """Always in one order, against deadlock, and last the row that every call wants."""
        for payer in self.payers:
            yield payer, amount.shared_by(len(self.payers))
        yield Tally.SITE, amount


async def reserve(caps: Caps, owner: str, most: Amount) -> Reservation | None:
    """Count a call that is about to be sent, or raise HeldBack. None if no cap is set."""
    if not _has_a_cap(caps):
        return None
    reserving = asyncio.ensure_future(in_database(_reserve)(caps, owner, most))
    try:
        return await asyncio.shield(reserving)
    except asyncio.CancelledError:
        # The database thread carries on regardless.
        (reserved,) = await asyncio.gather(reserving, return_exceptions=True)
        if isinstance(reserved, Reservation):
            await in_database(reserved.settle)(Amount())
        raise


async def charge(caps: Caps, payer: str, dollars: Decimal) -> None:
    """Count a known cost against the site and the payer, if there is one, or raise HeldBack.

    No game waits for it, so `holding_back` is not told of a refusal.
    """
    if _has_a_cap(caps):
        await in_database(_charge)(caps, payer, Amount.of(dollars))


def cap_of(caps: Caps, payer: str) -> Amount:
    if payer == Tally.SITE:
        dollars, tokens = caps.daily_dollars, caps.daily_tokens
    else:
        dollars, tokens = caps.visitor_dollars, caps.visitor_tokens
    return Amount(
        UNLIMITED if dollars is None else int(dollars * A_DOLLAR),
        UNLIMITED if tokens is None else tokens,
    )


def payer_named(who: str) -> str:
    """Neither a visitor's name nor an address is stored with what they spent."""
    return salted_hmac("providers.caps", who, algorithm="sha256").hexdigest()[:32]


def share_out(owner: str, payers: Collection[str]) -> None:
    """From now on these payers share what the owner's calls use."""
    Bill.objects.bulk_create(Bill(owner=owner, payer=p, opened_on=today()) for p in set(payers))


def check_room(payers: Collection[str], models: Collection[LanguageModel]) -> None:
    """Raise HeldBack unless the caps leave room for a new game with these models."""
    if not (paid := [model for model in models if not model.is_free]):
        return
    caps = switches.read()
    tallies = Tally.objects.filter(day=today(), payer__in=[Tally.SITE, *payers])
    used = {tally.payer: tally for tally in tallies}
    reply = FIRST_REPLY + max(model.reasoning_tokens for model in paid)
    first = Amount.of(max(m.cost(FIRST_PROMPT, reply) or Decimal(0) for m in paid), FIRST_PROMPT)
    for payer in (Tally.SITE, *payers):
        cap, tally = cap_of(caps, payer), used.get(payer) or Tally()
        needed = Amount(
            tally.billionths
            + max(first.billionths, int(cap.billionths * KEPT_FOR_GAMES_UNDER_WAY)),
            tally.tokens + max(first.tokens + reply, int(cap.tokens * KEPT_FOR_GAMES_UNDER_WAY)),
        )
        if not needed.fits(cap):
            raise _held_back(payer)


def holding_back(owner: str) -> Why | None:
    """The cap that has just refused a call, of those that the owner's calls come under."""
    payers = Bill.objects.filter(owner=owner).values_list("payer", flat=True)
    tallies = Tally.objects.filter(day=today(), payer__in=[Tally.SITE, *payers])
    refused = tallies.filter(refused_at__gt=timezone.now() - REFUSAL_STANDS).order_by("payer")
    return _held_back(tally.payer).why if (tally := refused.first()) else None


def today() -> date:
    return timezone.now().date()


def _has_a_cap(caps: Caps) -> bool:
    return not cap_of(caps, Tally.SITE) == cap_of(caps, "anyone") == Amount(UNLIMITED, UNLIMITED)


def _reserve(caps: Caps, owner: str, most: Amount) -> Reservation:
    with connection.cursor() as cursor:
        cursor.execute(_PAYERS, [owner])
        reservation = Reservation(today(), tuple(payer for (payer,) in cursor.fetchall()), most)
    if (payer := _count(caps, reservation)) is not None:
        Tally.objects.update_or_create(
            day=reservation.day, payer=payer, defaults={"refused_at": timezone.now()}
        )
        raise _held_back(payer)
    return reservation


def _charge(caps: Caps, payer: str, cost: Amount) -> None:
    if (capped := _count(caps, Reservation(today(), (payer,) if payer else (), cost))) is not None:
        raise _held_back(capped)


def _count(caps: Caps, reservation: Reservation) -> str | None:
    """Count all of it, or count none and return the payer whose cap it would pass."""
    _forget_payers_before((day := reservation.day) - PAYERS_ARE_KEPT)
    with transaction.atomic():
        for payer, share in reservation.shares(reservation.most):
            if not _add(day, payer, share.billionths, share.tokens).fits(cap_of(caps, payer)):
                transaction.set_rollback(True)
                return payer
    return None


def _add(day: date, payer: str, billionths: int, tokens: int) -> Amount:
    """The new total. The row stays locked until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute(_ADD, [connection.ops.adapt_datefield_value(day), payer, billionths, tokens])
        return Amount(*cursor.fetchall()[0])


def _held_back(payer: str) -> HeldBack:
    return HeldBack(Why.SITE_CAP if payer == Tally.SITE else Why.VISITOR_CAP)


@lru_cache(maxsize=1)  # Once a day in each process.
def _forget_payers_before(day: date) -> None:
    Bill.objects.filter(opened_on__lt=day).delete()
    Tally.objects.filter(day__lt=day).exclude(payer=Tally.SITE).delete()
