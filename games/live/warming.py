"""Has the embedded model read a game's openings while people read the page."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from channels.db import database_sync_to_async as in_database

from games.live import announce
from games.models import DailyCase, Session
from games.prompts import prompt_for
from games.rules.game import Game
from games.rules.requests import Request
from providers import chat, switches
from providers.embedded import reading, slots
from providers.models import LanguageModel
from providers.request import Messages, alternating
from scenarios.models import Scenario
from scenarios.models.scenario import ScenarioQuerySet

# Enough deals to show whether a game's openings depend on its secrets.
SAMPLE_SEEDS = "abcdefgh"

Models = Mapping[str, LanguageModel]


async def warm(session: Session, game: Game) -> None:
    """For a player who has just come. Only the first kind of prompt is worth a progress bar."""
    for model in {seat.model for seat in session.seated.values() if seat.model}:
        await chat.prepare(model)
    models = _embedded_seats(session)
    for number, prompt in enumerate(openings(game, models) if models else ()):
        tell = None if number else partial(announce.reading, session.id)
        await _read(session, game, models, prompt, reading.Waiter(session.ledger_key, tell))


async def wait_for(session: Session, game: Game, request: Request) -> None:
    """Every seat waits for all the openings of its kind, so none is quicker for a shorter one."""
    models = await in_database(_embedded_seats)(session)
    prompts = list(openings(game, models))
    # A request that is not among the first may still begin as they do.
    for prompt in [request.prompt] if request.prompt in prompts else prompts:
        tell = partial(announce.reading, session.id)
        waiter = reading.Waiter(session.ledger_key, tell, is_held_up=True)
        await _read(session, game, models, prompt, waiter)
    # Read later, it would let one seat overtake another by how long its prompt takes to write.
    await switches.aread()


def openings(game: Game, models: Models) -> dict[str, list[Messages]]:
    """By kind of prompt. They are taken from the game as dealt, before anyone has said a word."""
    dealt = type(game)(game.settings, game.seed).begin(game.dealt)
    found = defaultdict(list)
    for request in dealt.upcoming():
        if model := models.get(request.seat):
            room, small = model.context_tokens, model.is_small
            messages = prompt_for(dealt, request, context_tokens=room, small=small)
            if opening := alternating(messages)[:-1]:
                found[request.prompt].append(opening)
    return dict(found)


def is_the_same_for_any_deal(game: Game, models: Models, prompt: str) -> bool:
    """If not, whether its openings were found on disk would hint at how the game was dealt."""
    others = (type(game)(game.settings, seed).begin() for seed in SAMPLE_SEEDS)
    deals = (openings(each, models).get(prompt, []) for each in (game, *others))
    return len({frozenset(map(repr, deal)) for deal in deals}) == 1


def curated_cases() -> ScenarioQuerySet:
    """The cases that may be kept on disk. A player's own must leave no trace when it is erased."""
    return Scenario.objects.public().filter(maker="")


async def _read(
    session: Session, game: Game, models: Models, prompt: str, waiter: reading.Waiter
) -> None:
    server = slots.current()
    if server and all(model.model_id == server.address.model for model in models.values()):
        may_keep = partial(in_database(_may_keep), session, game, models, prompt)
        await reading.for_game(server, openings(game, models)[prompt], waiter, may_keep)


def _may_keep(session: Session, game: Game, models: Models, prompt: str) -> bool:
    version = session.scenario_version_id
    kept = (curated_cases(), DailyCase.objects.on_show())
    is_curated = version is None or any(cases.filter(version=version).exists() for cases in kept)
    return is_curated and is_the_same_for_any_deal(game, models, prompt)


def _embedded_seats(session: Session) -> Models:
    seated = session.seated.items()
    return {name: seat.model for name, seat in seated if seat.model and seat.model.is_embedded}
