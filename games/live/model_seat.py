"""A model takes its turn."""

import asyncio
import logging
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

from games import thinking
from games.live import announce, warming
from games.models import Session
from games.prompts import is_shortened, prompt_for
from games.record import Job, Move
from games.rules import replies
from games.rules.game import Game
from games.rules.own_words import Talker
from games.rules.requests import Action, Request
from games.signals import model_asked
from providers import chat, fallbacks, ledger, structured, switches
from providers.apis import api_of
from providers.budgets import Budget
from providers.errors import HeldBack, ProviderError
from providers.models import LanguageModel
from providers.options import DEFAULT_OPTIONS, CallOptions
from providers.reply_reading import Repair

# Between the tries of a call that is held back.
SHORTEST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.5, 16.0

logger = logging.getLogger(__name__)


async def choose(job: Job, model: LanguageModel, budget: Budget | None = None) -> Move:
    session, game, request = job.task.session, job.game, job.request
    answers: list[tuple[Any, Any]] = await model_asked.asend(Session, session=session)
    checks = [check for _, check in answers if check]
    is_watched = session.public or not session.is_in_a_study
    is_shown = is_watched and bool(request.stream) and not request.masked
    talker = Talker(game, request.seat)
    tries: dict[LanguageModel, structured.Tries] = defaultdict(structured.Tries)
    options = CallOptions(
        budget=budget,
        can_wait=request.background or not session.has_live_players,
        has_players=session.has_live_players,
        on_place=partial(announce.queued, session.id, request.key) if is_shown else None,
    )
    draft = announce.Draft(
        session.id, request.key, lambda so_far: talker.streamed(replies.streamed(request, so_far))
    )

    async def ask_for_move(asked: LanguageModel) -> tuple[Action, chat.Reply]:
        return await ask(
            game,
            request,
            asked,
            owner=session.ledger_key,
            purpose=f"{game.name}.{request.prompt}",
            checks=checks,
            talker=talker,
            on_text=draft.show if is_shown and not checks else None,
            tries=tries[asked],
            options=options if asked is model else replace(options, stands_in_for=model),
        )

    def reasks_before(call_id: int | None) -> int:
        is_last = (each.count > 0 and each.call_id == call_id for each in tries.values())
        return job.task.reasks + sum(each.count for each in tries.values()) - any(is_last)

    # A study's games wait in line, so what they read ahead would be forgotten before its turn.
    if model.is_embedded and is_watched:
        await warming.wait_for(session, game, request)
    for refusals in count():
        try:
            # A study, or a game of models alone, measures a model: no other may answer for it.
            if session.has_live_players and not budget:
                action, reply = await fallbacks.either(
                    model, ask_for_move, language=session.language
                )
            else:
                action, reply = await ask_for_move(model)
        except HeldBack:
            # The request stays open: a cap is no answer of the model's.
            await _wait_for_room(refusals)
        except ProviderError as error:
            # A call that a study held back was never made, and the study says why.
            if error.call_id:
                logger.warning("%s failed in %s: %s", model, session, error)
            return Move(None, error.kind, error.call_id, reasks_before(error.call_id))
        else:
            break
    if talker.was_cut:
        await ledger.mark_repaired(reply.call_id, Repair.OTHER_SPEAKER)
    return Move(action, call_id=reply.call_id, reasks=reasks_before(reply.call_id) + reply.blanks)


async def ask(
    game: Game,
    request: Request,
    model: LanguageModel,
    *,
    owner: str,
    purpose: str,
    checks: Sequence[Callable[[Action], None]] = (),
    talker: Talker | None = None,
    on_text: chat.OnText | None = None,
    tries: structured.Tries | None = None,
    options: CallOptions = DEFAULT_OPTIONS,
) -> tuple[Action, chat.Reply]:
    """The model's action, with what it thought. It needs no stored game."""
    request, speaker = thinking.fitted(request, model), talker or Talker(game, request.seat)

    def parse(reply: Any) -> Action:
        action = replies.read(game, request, speaker, reply)
        for check in checks:
            check(action)
        return action

    room = api_of(model).prompt_tokens
    prompt = prompt_for(game, request, context_tokens=room, small=model.is_small)
    action, reply = await structured.ask(
        model,
        prompt,
        parse=parse,
        schema=replies.schema(request),
        owner=owner,
        purpose=purpose,
        max_tokens=request.max_tokens,
        temperature=request.temperature,
        thinking=thinking.switch(request, model),
        allow_empty=replies.accepts_silence(request),
        on_text=on_text,
        tries=tries,
        ends_early=partial(speaker.ends_early, request.forms[0].kind),
        options=replace(options, shortened=is_shortened(prompt), seat=request.seat),
    )
    return replies.with_thinking(game, action, reply.reasoning), reply


async def _wait_for_room(refusals: int) -> None:
    wait = min(SHORTEST_WAIT_SECONDS * 2 ** min(refusals, 10), LONGEST_WAIT_SECONDS)
    await asyncio.sleep(wait * random.uniform(0.5, 1))
    await switches.unpaused()
