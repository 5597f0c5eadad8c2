"""What a call passes before it is sent: the line, the pause, and its reservation."""

import asyncio
import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from decimal import Decimal
from functools import partial
from itertools import count
from typing import Any

from providers import budgets, caps, outage, pace, patience, switches, throttle
from providers.errors import HeldBack, Kind, Why
from providers.models import Caps, LanguageModel, ModelCall
from providers.options import CallOptions
from providers.reservations import Reservation
from providers.scopes import Amount, Scope

# The purpose of an operator's trial call, which is made even during a pause.
PROBE = "probe"
# Between the tries of a call that waits for others' reservations to be settled.
SHORTEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 4.0


@asynccontextmanager
async def admitted(
    model: LanguageModel, body: dict[str, Any], call: ModelCall, options: CallOptions
) -> AsyncIterator[Reservation]:
    """Raises HeldBack, or a study's refusal. Whoever gets the reservation must settle it."""
    budget = options.budget
    prompt, reply = budgets.most_tokens(model, body)
    most = Amount.of(model.counted_cost(prompt, reply), prompt + reply)

    def find_scopes(limits: Caps) -> list[Scope]:
        own: list[Scope] = [budget] if budget else []
        if model.is_free or (budget and budget.is_set):
            return own
        return [*own, *caps.scopes_of(limits, [] if budget else caps.payers_of(call.owner))]

    async def reserve(claim: pace.Claim | None) -> Reservation:
        limits = await switches.aread()
        if budget:
            budget.confirm()
        if limits.paused and call.purpose != PROBE:
            raise HeldBack(Why.PAUSED)
        reservation = Reservation(call, most, partial(find_scopes, limits))
        await outage.outlast(partial(reservation.open, claim))
        unsent.push_async_callback(reservation.give_back)
        return reservation

    async with AsyncExitStack() as place, AsyncExitStack() as unsent:
        for refusals in count():
            try:
                reservation = await place.enter_async_context(
                    throttle.place_at(model.endpoint, reserve, options, call.owner)
                )
                break
            except HeldBack as held:
                await _wait_or_give_up(held, refusals, budget)
        unsent.pop_all()
        with reservation.renewed():
            yield reservation


def used_by(call: ModelCall, model: LanguageModel, *, accepted: bool) -> Amount | None:
    """None if nobody knows: a provider that was left in mid-thought may charge for it."""
    if (prompt := call.prompt_tokens) is not None:
        reply = call.reply_tokens or 0
        cost = model.counted_cost(prompt, reply) if call.cost is None else call.cost
        return Amount.of(cost, prompt + reply)
    return None if accepted or call.outcome in (Kind.TIMEOUT, ModelCall.CANCELLED) else Amount()


@asynccontextmanager
async def at_a_price(
    dollars: Decimal, *, purpose: str, base_url: str, payer: str
) -> AsyncIterator[None]:
    """Around a call for speech or transcription, whose row holds no words. Raises HeldBack.

    Neither route reports its cost, so each try counts in full.
    """
    if (limits := await switches.aread()).paused:
        raise HeldBack(Why.PAUSED)
    # Unlike an endpoint's address, ROGUE_VOICE_URL may hold a password.
    call = ModelCall(owner="speech", purpose=purpose, base_url=re.sub("//[^/]*@", "//", base_url))
    find_scopes = partial(caps.scopes_of, limits, [payer] if payer else [])
    reservation = Reservation(call, Amount.of(dollars), find_scopes, is_awaited=False)
    await reservation.open()
    began = time.monotonic()
    with reservation.renewed():
        try:
            yield
            call.outcome = ModelCall.OK
        except Exception as error:
            call.outcome, call.error = Kind.SERVER.value, str(error)
            raise
        except asyncio.CancelledError:
            call.outcome = ModelCall.CANCELLED
            raise
        finally:
            call.cost = round(dollars, 10)
            call.duration_ms = round((time.monotonic() - began) * 1000)
            await asyncio.shield(reservation.settle(None))


async def _wait_or_give_up(held: HeldBack, refusals: int, budget: budgets.Budget | None) -> None:
    if held.why == Why.BUSY and not isinstance(held, throttle.LineIsFull):
        wait = min(SHORTEST_WAIT_SECONDS * 2 ** min(refusals, 10), LONGEST_WAIT_SECONDS)
        await patience.rest(wait * random.uniform(0.5, 1), budget)
    elif budget and held.why == Why.PAUSED:
        await patience.rest(switches.POLL_SECONDS, budget)
    elif budget and held.why != Why.BUSY:
        await budget.run_out(held)
    else:
        raise held
