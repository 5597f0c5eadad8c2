import asyncio
import contextlib
import itertools
import subprocess
from urllib.parse import quote

import tomlkit
from channels.db import database_sync_to_async
from django.db import connection, connections

from analysis.studies import control
from analysis.studies.run import play_here
from games.models import Turn
from providers.clients import close_clients
from providers.models import LanguageModel
from providers.selection import default_model
from scenarios.files.text import TextFile
from tests.support.rogue_up import ROGUE, environment

CHAT = {"name": "trial", "game": "free_chat", "games": 2, "settings": {"messages": 2}}

_count = itertools.count()


def plan(**changes):
    return TextFile("plan.toml", tomlkit.dumps(CHAT | changes))


def add_models(*names, **fields):
    endpoint = default_model().endpoint
    for name in names:
        LanguageModel.objects.create(name=name, model_id=name, endpoint=endpoint, **fields)


def run(file, at_once=None, **options):
    """Start or resume in this process, and return the study once it has stopped."""
    study = control.start(file, control.Venue.COMMAND, **options)

    async def play():
        try:
            await asyncio.wait_for(play_here(study, at_once), 120)
        finally:
            await close_clients()
            await database_sync_to_async(connections.close_all)()

    asyncio.run(play())
    study.refresh_from_db()
    return study


def messages(study):
    return Turn.objects.filter(session__study_game__study=study, kind__in=["message", "lapse"])


def assert_whole(study, games, each):
    """Every game has every message once, and each is a model's own."""
    assert study.status == "finished", study.paused_because
    assert study.games.filter(done=True, session__status="finished").count() == games
    for session in study.sessions():
        keys = messages(study).filter(session=session).values_list("key", flat=True)
        assert list(keys) == [f"message/{number + 1}" for number in range(each)]
    assert not messages(study).exclude(fallback="").exists()
    assert messages(study).values("call").order_by().distinct().count() == games * each


@contextlib.contextmanager
def rogue(folder, provider, *arguments):
    """A real `rogue` process on the test database. Its output goes to `process.log`."""
    log = folder / f"rogue-{next(_count)}.log"
    variables = environment(folder, DATABASE_URL=_database_url(), **provider.environment)
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*ROGUE, *map(str, arguments)],
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    process.log = log
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        print(log.read_text("utf-8"))


def _database_url():
    config = connection.settings_dict
    if connection.vendor == "sqlite":
        return f"sqlite:///{config['NAME']}"
    user, password, host = (quote(config[key], safe="") for key in ("USER", "PASSWORD", "HOST"))
    port = f":{config['PORT']}" if config["PORT"] else ""
    return f"postgres://{user}:{password}@{host}{port}/{config['NAME']}"
