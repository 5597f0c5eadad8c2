"""The one way to call a model: streamed, under a deadline, retried, and written down."""

import asyncio
import contextlib
import copy
import logging
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import anyio.lowlevel
from channels.db import database_sync_to_async

from providers import admission, agents, checks, faults, ledger, outage, quirks
from providers.apis import api_of
from providers.apis.base import SOME_ROOM
from providers.clients import Route, kept_client, route_to
from providers.embedded import slots
from providers.errors import HeldBack, Kind, ProviderError
from providers.models import LanguageModel, ModelCall
from providers.options import DEFAULT_OPTIONS, CallOptions
from providers.request import Messages, Request
from providers.stream import Exchange
from providers.text import without_key

logger = logging.getLogger(__name__)

BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 8
MAX_ADJUSTMENTS = 6
# A call that is asked to think may take this many times its endpoint's deadline, within an hour.
THINKING_PATIENCE, LONGEST_SECONDS = 4, 3600

_BLANK = (Kind.EMPTY, Kind.LENGTH)
_NO_SLOT = contextlib.nullcontext(lambda: None)

OnText = Callable[[str], Awaitable[None]]


@dataclass(frozen=True)
class Reply:
    text: str
    reasoning: str
    finish_reason: str
    call_id: int
    # How many replies before this one held no words.
    blanks: int = 0


async def complete(
    model: LanguageModel,
    messages: Messages,
    *,
    owner: str,
    purpose: str,
    max_tokens: int,
    schema: dict[str, Any] | None = None,
    on_text: OnText | None = None,
    allow_empty: bool = False,
    thinking: bool | None = None,
    temperature: float | None = None,
    options: CallOptions = DEFAULT_OPTIONS,
) -> Reply:
    """Ask a model, or raise ProviderError.

    `on_text` gets all the speech so far, never reasoning, and "" when that is discarded.
    `max_tokens` is for speech; a reply that uses it up has the finish reason "length".
    `allow_empty` makes silence a valid answer. A refusal never is one.
    `thinking` sets the provider's own switch, and None leaves it as the model's row has it.
    `temperature` applies only if the model sets none and accepts one.
    """
    request = Request(
        messages, max_tokens, schema, thinking, temperature, options.budget is not None
    )
    return await _Call(model, request, owner, purpose, options, on_text, allow_empty).run()


async def prepare(model: LanguageModel) -> None:
    """Build the model's client ahead of its first call. Sends nothing and never raises."""
    with contextlib.suppress(ProviderError, faults.BadProxy):
        route = route_to(model)
        kept_client(api_of(model).new_client, route.base_url, route.key)
    # The SDK would import its asyncio backend during the first request.
    await anyio.lowlevel.checkpoint()


@dataclass
class _Call:
    model: LanguageModel
    request: Request
    owner: str
    purpose: str
    options: CallOptions
    on_text: OnText | None = None
    allow_empty: bool = False

    def __post_init__(self) -> None:
        # Adjustments are tried on a copy, and reach the row only once they have worked.
        self._row, self.model = self.model, copy.copy(self.model)
        self._lessons: quirks.Changes = {}
        self._shown = self._key = ""
        self._blanks = 0
        self._seconds = self.model.endpoint.deadline_seconds
        if self.request.thinking:
            self._seconds = min(self._seconds * THINKING_PATIENCE, LONGEST_SECONDS)
        self._deadline = asyncio.get_running_loop().time() + self._seconds

    async def run(self) -> Reply:
        failures = adjustments = 0
        while True:
            exchange = Exchange(api_of(self.model), self.request)
            try:
                reply = await self._attempt(exchange, number=1 + failures + adjustments)
            except HeldBack:
                raise
            except ProviderError as error:
                await self._show("")
                self._blanks += error.kind in _BLANK
                if adjustments < MAX_ADJUSTMENTS and await self._adjust(exchange, error):
                    adjustments += 1
                    continue
                failures += 1
                await self._wait_or_give_up(error, failures)
            else:
                if not (exchange.may_be_thinking and reply.finish_reason == "length"):
                    await self._show(reply.text)
                await self._trust(exchange)
                await self._remember(self._lessons | quirks.observed(self.model, exchange))
                return reply

    async def _attempt(self, exchange: Exchange, number: int) -> Reply:
        def record(outcome: str, error: str = "") -> asyncio.Future[None]:
            call.outcome, call.error = str(outcome), error
            ledger.add_reply(call, self.model, exchange, key=self._key)
            used = admission.used_by(call, self.model, accepted=exchange.accepted)
            # The call was paid for, so it is kept even if the caller is cancelled now.
            return asyncio.shield(reservation.settle(used))

        call = ledger.entry(
            self.model,
            exchange,
            owner=self.owner,
            purpose=self.purpose,
            attempt=number,
            options=self.options,
        )
        failure = None
        async with admission.admitted(self.model, exchange.body, call, self.options) as reservation:
            # Waiting to be admitted uses up no deadline.
            self._deadline += exchange.elapsed_ms / 1000
            exchange.start_clock()
            try:
                route = route_to(self.model)
                self._key = route.key
                checks.check_length(self.model, exchange)
                await self._stream(exchange, route)
                checks.check_reply(self.model, exchange, allow_empty=self.allow_empty)
            except ProviderError as error:
                failure = faults.scrubbed(error, self._key)
            except (asyncio.CancelledError, Exception):
                await record(ModelCall.CANCELLED)
                raise
            await (record(failure.kind, str(failure)) if failure else record(ModelCall.OK))
        if failure:
            failure.call_id = call.pk
            raise failure
        return Reply(call.reply.strip(), call.reasoning, call.finish_reason, call.pk, self._blanks)

    async def _stream(self, exchange: Exchange, route: Route) -> None:
        async def on_chunk() -> None:
            has_begun()
            if self.on_text and not exchange.may_be_thinking:
                await self._show(without_key(exchange.speech, self._key))

        endpoint, server = self.model.endpoint, self.model.is_embedded and slots.current()
        in_a_slot = server.for_call(self.owner, exchange.body) if server else _NO_SLOT
        try:
            # The SDK's timeout measures silence only, and keep-alive comments reset it.
            async with asyncio.timeout_at(self._deadline), in_a_slot as has_begun:
                if self.model.is_agent:
                    await agents.answer(self.model, exchange, self.options.seat)
                else:
                    await exchange.run(route, endpoint.silence_seconds, on_chunk)
        except TimeoutError:
            if not exchange.finish_reason:
                message = f"No whole reply within {self._seconds:g} s."
                raise ProviderError(Kind.TIMEOUT, message) from None

    async def _adjust(self, exchange: Exchange, error: ProviderError) -> bool:
        """Change how the model is asked, if the failure says how."""
        seen = quirks.observed(self.model, exchange)
        await self._remember(seen)
        remedy = quirks.remedy(self.model, exchange, error)
        remedy = {name: new for name, new in remedy.items() if getattr(self.model, name) != new}
        vars(self.model).update(seen | remedy)
        if not quirks.is_about_one_schema(error):
            self._lessons |= remedy
        most = exchange.api.most_room(self.request)
        if error.kind == Kind.LENGTH and exchange.has_thought and 0 < exchange.room < most:
            # For this call only, since every later one would have to reserve as much.
            self.model.reasoning_tokens = most
            return True
        may_need_room = exchange.may_be_thinking and not self.model.reasoning_tokens
        if error.kind == Kind.LENGTH and may_need_room and most:
            # For this call only, since it may just be long-winded.
            self.model.reasoning_tokens = min(SOME_ROOM, most)
            return True
        return bool(remedy) or (error.kind in _BLANK and "reasoning_tokens" in seen)

    async def _trust(self, exchange: Exchange) -> None:
        """From now on, stream the replies of a model that has shown that it omits no tag."""
        if self._row.omits_think_tag is None and quirks.omits_no_tag(exchange):
            self._row.omits_think_tag = False
            # Another call may have found otherwise meanwhile.
            rows = LanguageModel.objects.filter(pk=self.model.pk, omits_think_tag=None)
            await outage.outlast(lambda: database_sync_to_async(rows.update)(omits_think_tag=False))

    async def _remember(self, changes: quirks.Changes) -> None:
        if changes:
            logger.warning("Adjusted the model %s to its provider: %s", self.model, changes)
            vars(self._row).update(changes)
            rows = LanguageModel.objects.filter(pk=self.model.pk)
            await outage.outlast(lambda: database_sync_to_async(rows.update)(**changes))

    async def _wait_or_give_up(self, error: ProviderError, failures: int) -> None:
        # Jitter keeps a crowd that failed together from coming back together.
        backoff = min(BACKOFF_SECONDS * 2 ** (failures - 1), MAX_BACKOFF_SECONDS)
        delay = error.retry_after + backoff * random.uniform(0.5, 1)
        in_time = asyncio.get_running_loop().time() + delay < self._deadline
        if not (error.may_pass and in_time and failures < self.model.endpoint.max_attempts):
            raise error
        await asyncio.sleep(delay)

    async def _show(self, text: str) -> None:
        if self.on_text and text != self._shown:
            if text and not text.startswith(self._shown):
                await self.on_text("")
            self._shown = text
            await self.on_text(text)
