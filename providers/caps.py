"""The daily caps of the site and of each visitor."""

import logging
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from django.db import connection
from django.utils import timezone
from django.utils.crypto import salted_hmac

from providers import scopes, switches
from providers.errors import HeldBack, Why
from providers.models import Bill, Caps, LanguageModel, ModelCall, Tally
from providers.scopes import A_DOLLAR, UNLIMITED, Amount

# New games leave this much of a cap to the games under way.
KEPT_FOR_GAMES_UNDER_WAY = 0.1
# Generous figures for a game's first call, as `budgets.most_tokens` counts.
FIRST_PROMPT, FIRST_REPLY = 6000, 400
# Each is longer than a call that is held back for that reason waits between tries.
REFUSAL_STANDS, BUSY_STANDS = timedelta(seconds=30), timedelta(seconds=5)
PAYERS_ARE_KEPT = timedelta(days=7)

# The ORM has no conditional upsert, and would take several times the CPU on every call.
_ADD = """
    INSERT INTO providers_tally (day, payer, billionths, tokens, refused_by)
    VALUES (%s, %s, %s, %s, '')
    ON CONFLICT (day, payer) DO UPDATE SET
        billionths = providers_tally.billionths + excluded.billionths,
        tokens = providers_tally.tokens + excluded.tokens
    RETURNING billionths, tokens
"""
_PAYERS = "SELECT payer FROM providers_bill WHERE owner = %s"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class DailyCap:
    """The scope of one payer's day, or the site's."""

    day: date
    payer: str
    cap: Amount
    # How many payers share each call.
    sharers: int = 1

    @property
    def key(self) -> str:
        return f"{self.day} {self.payer or 'site'}"

    def share_of(self, amount: Amount) -> Amount:
        return amount.shared_by(self.sharers)

    def add(self, amount: Amount, cost: int = 0) -> Amount:
        day = connection.ops.adapt_datefield_value(self.day)
        with connection.cursor() as cursor:
            cursor.execute(_ADD, [day, self.payer, amount.billionths, amount.tokens])
            return Amount(*cursor.fetchall()[0])

    def refusal(self, share: Amount, total: Amount) -> HeldBack:
        whose = "daily" if self.payer == Tally.SITE else "visitor"
        unit = "dollars" if total.billionths > self.cap.billionths else "tokens"
        _log(setting := f"{whose}_{unit}", minute=int(time.monotonic() / 60))
        return _reached(setting)

    def note(self, refusal: HeldBack) -> None:
        refused = {"refused_at": timezone.now(), "refused_by": refusal.setting}
        Tally.objects.update_or_create(day=self.day, payer=self.payer, defaults=refused)


def scopes_of(caps: Caps, payers: Collection[str]) -> Sequence[DailyCap]:
    """Last comes the row that every call wants. With no cap set, nothing is counted."""
    site, each = cap_of(caps, Tally.SITE), cap_of(caps, "anyone")
    if site == each == Amount(UNLIMITED, UNLIMITED):
        return []
    _forget_payers_before((day := today()) - PAYERS_ARE_KEPT)
    theirs = (DailyCap(day, payer, each, len(payers)) for payer in sorted(payers))
    return [*theirs, DailyCap(day, Tally.SITE, site)]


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


def payers_of(owner: str) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(_PAYERS, [owner])
        return {payer for (payer,) in cursor.fetchall()}


def check_room(payers: Collection[str], models: Collection[LanguageModel]) -> None:
    """Raise HeldBack unless the caps leave room for a new game with these models."""
    if not (paid := [model for model in models if not model.is_free]):
        return
    reply = FIRST_REPLY + max(model.reasoning_tokens for model in paid)
    first = Amount.of(max(m.counted_cost(FIRST_PROMPT, reply) for m in paid), FIRST_PROMPT + reply)

    def needed(cap: Amount) -> Amount:
        return Amount(
            max(first.billionths, int(cap.billionths * KEPT_FOR_GAMES_UNDER_WAY)),
            max(first.tokens, int(cap.tokens * KEPT_FOR_GAMES_UNDER_WAY)),
        )

    # The site first, since a visitor who is told of their own cap would try another browser.
    for scope in reversed(scopes_of(switches.read(), set(payers))):
        tally = Tally.objects.filter(day=scope.day, payer=scope.payer)
        used, share = tally.values_list("billionths", "tokens").first() or (), needed(scope.cap)
        if why := scopes.objection(scope, share, Amount(*used) + share):
            raise why


def holding_back(owner: str) -> HeldBack | None:
    """The pause, or what has just refused a call under one of the owner's caps."""
    if switches.read().paused:
        return HeldBack(Why.PAUSED)
    payers = Bill.objects.filter(owner=owner).values_list("payer", flat=True)
    tallies = Tally.objects.filter(day=today(), payer__in=[Tally.SITE, *payers])
    now = timezone.now()
    refused = tallies.filter(refused_at__gt=now - REFUSAL_STANDS)
    if tally := refused.exclude(refused_by="").order_by("payer").first():
        return _reached(tally.refused_by)
    return HeldBack(Why.BUSY) if refused.filter(refused_at__gt=now - BUSY_STANDS).exists() else None


def today() -> date:
    return timezone.now().date()


def _reached(setting: str) -> HeldBack:
    why, whose = (Why.SITE_CAP, "The site's")
    if setting.startswith("visitor"):
        why, whose = (Why.VISITOR_CAP, "A visitor's")
    label = next(field.verbose_name for field in Caps._meta.fields if field.name == setting)
    message = f"{whose} daily cap is reached: “{label}”, under “Caps and pause” in the admin."
    return HeldBack(why, message, setting=setting)


@lru_cache(maxsize=8)  # Once a minute for each setting.
def _log(setting: str, minute: int) -> None:
    logger.warning("%s (%s)", _reached(setting), setting)


@lru_cache(maxsize=1)  # Once a day in each process.
def _forget_payers_before(day: date) -> None:
    Bill.objects.filter(opened_on__lt=day).delete()
    Tally.objects.filter(day__lt=day).exclude(payer=Tally.SITE).delete()
    lost = ModelCall.objects.filter(
        held_until__lt=datetime(day.year, day.month, day.day, tzinfo=UTC)
    )
    lost.update(held=None, held_until=None)
