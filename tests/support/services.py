"""Real servers of a test's own, on loopback. Each can be killed, and started again as it was."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import psycopg
import pytest
import redis

from tests.support.needs import missing
from tests.support.waiting import eventually

DATABASE_PASSWORD = "a-database-password"


class Service:
    def __init__(self, name, folder, command, is_ready, stop_signal=signal.SIGTERM, **popen):
        self.name, self.command, self.process = name, [*map(str, command)], None
        self.log = Path(folder) / f"{name}.log"
        self._is_ready, self._stop_signal = is_ready, stop_signal
        self._popen = {"cwd": folder, **popen}
        self._log_start = 0

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    @property
    def output_since_start(self):
        return self.log.read_bytes()[self._log_start :].decode(errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self, wait=True):
        if not self.running:
            with self.log.open("ab") as log:
                self._log_start = log.tell()
                self.process = psutil.Popen(
                    self.command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._popen
                )
        if wait:
            eventually(self._answers, seconds=180)

    def stop(self):
        """As a service manager does. Returns the exit status."""
        self.process.send_signal(self._stop_signal)
        return self.process.wait(60)

    def kill(self):
        """The process and all its children, with no chance to tidy up."""
        if not self.running:
            return
        self.process.suspend()
        children = self.process.children(recursive=True)
        for process in [*children, self.process]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait(30)
        eventually(lambda: all(map(_has_ended, children)))

    def restart(self):
        self.kill()
        self.start()

    def _answers(self):
        assert self.running, f"{self.name} has ended:\n{self.output}"
        with contextlib.suppress(OSError, psycopg.OperationalError, redis.RedisError):
            return self._is_ready()


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_ports(count):
    with contextlib.ExitStack() as held:
        taken = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in taken]


def listens(port):
    socket.create_connection(("127.0.0.1", port), timeout=2).close()
    return True


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: float(p.parent.name))
    places = [*map(str, reversed(debian)), os.environ["PATH"], "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(places)) or missing(name)


@contextlib.contextmanager
def shared_folder():
    """One that PostgreSQL's and nginx's own users can enter, as they cannot pytest's."""
    with tempfile.TemporaryDirectory(prefix="rogue-services-") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


class Postgres(Service):
    def __init__(self, folder, port):
        self.url = f"postgres://rogue:{DATABASE_PASSWORD}@127.0.0.1:{port}/postgres"
        home = folder / "postgres"
        home.mkdir()
        (home / "password").write_text(DATABASE_PASSWORD)
        # It refuses to run as root.
        user = {"user": "postgres"} if os.geteuid() == 0 else {}
        if user:
            shutil.chown(home, "postgres")
        options = "--username rogue --pwfile password --auth scram-sha-256 --no-sync"
        options += " --encoding UTF8 --locale C --pgdata data"
        subprocess.run(
            [program("initdb"), *options.split()], cwd=home, check=True, capture_output=True, **user
        )
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", f"port={port}"]
        # A killed process loses nothing without fsync; only a power cut would.
        settings += ["fsync=off", "shared_buffers=16MB"]
        settings += ["log_min_error_statement=panic", "log_error_verbosity=terse"]
        command = [program("postgres"), "-D", home / "data", *(f"--{each}" for each in settings)]
        super().__init__(
            "postgres", folder, command, lambda: self.query("SELECT 1"), signal.SIGINT, **user
        )

    def query(self, sql, *parameters):
        with psycopg.connect(self.url, connect_timeout=5, autocommit=True) as database:
            cursor = database.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def close(self):
        # Killed, it would leave its shared memory behind.
        self.start()
        self.stop()


class Redis(Service):
    def __init__(self, folder, port, *, with_socket=False):
        self.url = f"redis://127.0.0.1:{port}"
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
        self.socket_url = f"unix://{folder}/redis.sock"
        command += ["--unixsocket", f"{folder}/redis.sock"] if with_socket else []
        super().__init__("redis", folder, command, lambda: listens(port))


@pytest.fixture(scope="module")
def postgres():
    """An empty PostgreSQL, whichever database the tests themselves run on."""
    with shared_folder() as folder, contextlib.closing(Postgres(folder, *free_ports(1))) as server:
        server.start()
        yield server
