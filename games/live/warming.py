"""Has a local model read its prompts while people read the page."""

import asyncio
from itertools import groupby

from games.models import Seat
from games.prompts import prompt_for
from games.rules.game import Game
from games.rules.requests import Request
from providers import chat
from providers.models import LanguageModel

# For each game being warmed in this process, whether each of its prompts has been read.
_under_way: dict[str, dict[str, asyncio.Event]] = {}


async def warm(game: Game, seats: dict[str, Seat], owner: str) -> None:
    if owner in _under_way:
        return
    upcoming = game.upcoming()
    read = _under_way[owner] = {request.prompt: asyncio.Event() for request in upcoming}
    try:
        for prompt, requests in groupby(upcoming, lambda request: request.prompt):
            for request in requests:
                if model := seats[request.seat].model:
                    await _read_ahead(game, request, model, owner)
            read[prompt].set()
    finally:
        for event in _under_way.pop(owner).values():
            event.set()


async def wait_for(request: Request, owner: str) -> None:
    """A call that overtook its warming would read the same prompt again, in another slot."""
    if read := _under_way.get(owner, {}).get(request.prompt):
        await read.wait()


async def _read_ahead(game: Game, request: Request, model: LanguageModel, owner: str) -> None:
    messages = prompt_for(game, request, context_tokens=model.context_tokens, small=model.is_small)
    if messages[-1]["role"] != "user":
        messages.append({"role": "user", "content": "?"})
    await chat.warm(model, messages, owner=owner)
