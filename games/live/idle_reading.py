"""Has the embedded model read the home page's cases while it is idle, so that no player waits."""

import asyncio
import contextlib
import logging

from channels.db import database_sync_to_async as in_database
from django.conf import settings
from filelock import FileLock, Timeout

from games.daily import days
from games.live import warming
from providers import switches
from providers.embedded import reading, slots
from providers.embedded.progress import progress_bar
from providers.models import LanguageModel
from providers.request import Messages
from providers.selection import default_model
from rogue_games.interrogation.rules import Interrogation
from rogue_games.interrogation.setup import settings_for
from scenarios.models import Difficulty, ScenarioVersion

# Longer than most players take over their next question.
QUIET_SECONDS = 30.0
# Between looks for a newly published case.
LOOK_SECONDS = 300.0

logger = logging.getLogger(__name__)


async def read_forever() -> None:
    # Two processes would only keep stopping for each other.
    one_reader = FileLock(settings.ROGUE_DATA_DIR / "reading.lock", blocking=False)
    done: set[int] = set()
    while True:
        try:
            with contextlib.suppress(Timeout), one_reader:
                await read_cases(done)
        except Exception as error:
            logger.warning("The cases were not read ahead: %s", error)
        await asyncio.sleep(min(LOOK_SECONDS, days.seconds_left(days.today())))


async def read_cases(done: set[int]) -> None:
    """Read the versions that are not in `done`, and add them to it."""
    model, is_quiet = await in_database(default_model)(), False
    for version in await in_database(_versions)(model):
        while version.pk not in done and (server := slots.current()):
            if not is_quiet:
                await reading.until_quiet(server, QUIET_SECONDS)
            await switches.unpaused()
            if is_quiet := await reading.in_idle_time(server, _openings(version, model)):
                done.add(version.pk)


def read_first_case() -> None:
    """Before the site opens, with a bar on the terminal. It is quick once the case is on disk."""
    if server := slots.current():
        model = default_model()
        for version in _versions(model)[:1]:
            asyncio.run(_read_with_a_bar(server, _openings(version, model)))


async def _read_with_a_bar(server: slots.Slots, openings: list[Messages]) -> None:
    async def show(percent: int) -> None:
        bar.update(percent - bar.n)

    shape = "Reading the first case, this once: {percentage:3.0f}%|{bar}| {remaining} left"
    with progress_bar(total=100, bar_format=shape, delay=1) as bar:
        await reading.in_idle_time(server, openings, show)


def _versions(model: LanguageModel) -> list[ScenarioVersion]:
    """In the home page's order, and the site's own language first."""
    languages = sorted(dict(settings.LANGUAGES), key=lambda code: code != settings.LANGUAGE_CODE)
    return [
        version
        for language in languages
        if model.is_embedded and model.speaks(language)
        for version in _on_the_home_page(language)
    ]


def _on_the_home_page(language: str) -> list[ScenarioVersion]:
    daily = days.case_on(days.today(), language)
    listed = sorted(
        warming.curated_cases().published_in(language),
        key=lambda scenario: Difficulty.values.index(scenario.difficulty),
    )
    first = [daily.version] if daily and daily.language == language else []
    return first + [scenario.version for scenario in listed if scenario.version]


def _openings(version: ScenarioVersion, model: LanguageModel) -> list[Messages]:
    game = Interrogation(settings_for(version.case, model), seed="").begin()
    models = dict.fromkeys(game.seats(), model)
    return [
        opening
        for prompt, openings in warming.openings(game, models).items()
        if warming.is_the_same_for_any_deal(game, models, prompt)
        for opening in openings
    ]
