from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection

from rogue_common import locks, preflight
from scenarios.shipped import load_shipped


def prepare_database() -> None:
    """Migrate and load the shipped content, so that a study can be the first thing ever run."""
    preflight.check_database()
    with locks.one_at_a_time():
        call_command("migrate", interactive=False, verbosity=0)
        load_shipped()


@contextmanager
def quick_commits() -> Iterator[None]:
    """On SQLite, keep connections open and let commits go without waiting for the disk.

    A killed process still loses nothing. After a power cut, the last turns may be played again.
    """
    config = connection.settings_dict
    usual = {key: config[key] for key in ("CONN_MAX_AGE", "OPTIONS")}
    if connection.vendor == "sqlite":
        pragmas = f"{config['OPTIONS']['init_command']}; PRAGMA synchronous=NORMAL"
        config.update(CONN_MAX_AGE=None, OPTIONS=config["OPTIONS"] | {"init_command": pragmas})
    try:
        yield
    finally:
        config.update(usual)
