"""What a server checks first, so that nobody waits for a download only to meet an error."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import redis
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout


def check_address(host: str, port: int, option: str = "--port") -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            # As the server does. On Windows this option would hide a port that is in use.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((host, port))
    except OSError as error:
        raise address_error(host, port, error, option) from error


def address_error(host: str, port: int, error: OSError, option: str = "--port") -> CommandError:
    if error.errno == errno.EADDRINUSE:
        return CommandError(
            f"Port {port} is taken. If Rogue is not running already, choose another with {option}."
        )
    return CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}.")


def check_database() -> None:
    if connection.vendor != "postgresql":
        return
    import psycopg

    try:
        # Past the pool, which would try for a while and then report only a timeout.
        psycopg.connect(**connection.get_connection_params()).close()
    except psycopg.Error as error:
        raise CommandError(f"The database in DATABASE_URL cannot be reached: {error}") from error


@contextmanager
def only_site() -> Iterator[None]:
    """Two sites on one SQLite file would take up each other's games, unseen by their sockets."""
    if connection.vendor != "sqlite":
        yield
        return
    database = Path(connection.settings_dict["NAME"]).resolve()
    lock = FileLock(f"{database}.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise CommandError(
            f"Rogue is already running on {database}. "
            "Stop it first, or give this site a ROGUE_DATA_DIR of its own."
        ) from None
    except OSError as error:
        raise CommandError(f"The database {database} cannot be used: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()


def check_migrated() -> None:
    migrations = MigrationExecutor(connection)
    if migrations.migration_plan(migrations.loader.graph.leaf_nodes()):
        raise CommandError("The database is not ready for this version. Run `rogue prepare` first.")


def check_redis() -> None:
    try:
        ping_redis()
    except (redis.RedisError, ValueError) as error:
        raise CommandError(f"The Redis in REDIS_URL cannot be reached: {error}") from error


def ping_redis() -> None:
    if settings.REDIS_URL:
        with redis.from_url(
            settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2
        ) as client:
            client.ping()
