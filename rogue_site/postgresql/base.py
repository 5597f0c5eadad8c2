"""Django's PostgreSQL backend, with time limits and a pool that recovers from a restart at once.

The pool's own check rests ever longer between dead connections, and pages time out meanwhile.
"""

from functools import partial
from typing import Any

import psycopg
from django.db.backends.postgresql import base

from rogue_common import database_time


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        if self.pool:
            try:
                # This also shows that the connection is alive.
                database_time.measure(partial(_times_on, connection))
            except psycopg.Error:
                self.pool.putconn(connection)
                self.pool.check()
                return super().get_new_connection(conn_params)
        return connection

    def _configure_connection(self, connection: Any) -> bool:
        needs_commit: bool = super()._configure_connection(connection)  # type: ignore[misc]
        if "pool" in self.settings_dict["OPTIONS"]:
            # Not as options of the connection, which a pooler such as PgBouncer would refuse.
            for name, value in self.settings_dict["TIMEOUTS"].items():
                connection.execute("SELECT set_config(%s, %s, false)", [name, value])
        return needs_commit


def _times_on(connection: Any) -> tuple[float, float]:
    connection.autocommit = True
    now, started = connection.execute(
        "SELECT extract(epoch FROM clock_timestamp()),"
        " extract(epoch FROM pg_postmaster_start_time())"
    ).fetchone()
    return float(now), float(started)
