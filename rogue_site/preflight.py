"""What a server checks first, so that nobody waits for a download only to meet an error."""

import errno
import os
import socket

import redis
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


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
