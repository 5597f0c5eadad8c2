"""The set-up in deploy/, really running: PostgreSQL, Redis, nginx with TLS, two web processes
and a worker, with a scripted provider. nginx's files and the commands are the shipped ones, with
only ports and paths changed.

    def test_a_game_outlives_a_process(production):
        path = production.new_game()
        with production.seat(path, on=production.webs[0]) as seat:
            production.webs[0].kill()   # Every part has kill, stop, start, restart and output.

The stack starts once for a module. Before each test, parts that are down are started again and
the provider's script is emptied; the database keeps its rows.
"""

import contextlib
import re
import shlex
import ssl
import subprocess
from pathlib import Path

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tests.support.provider import ScriptedProvider
from tests.support.rogue_up import ROGUE, Seat, environment
from tests.support.services import (
    Postgres,
    Redis,
    Service,
    free_ports,
    listens,
    program,
    shared_folder,
)
from tests.support.waiting import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
PROVIDER_KEY = "sk-the-providers-key"
NGINX_MAIN = """daemon off; pid nginx.pid; error_log stderr info;
events {{ worker_connections 4096; }}
http {{
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {shipped}
}}"""


def _arguments_in(unit):
    text = (DEPLOY / "systemd" / unit).read_text()
    return re.search(r"^ExecStart=\S+/rogue (.*)", text, re.MULTILINE)[1]


def _replaced(text, changes):
    for old, new in changes.items():
        assert old in text, f"deploy/ no longer says {old!r}"
        text = text.replace(old, str(new))
    return text


class Web(Service):
    def __init__(self, name, folder, port, metrics_port, env):
        self.port, self.metrics_port = port, metrics_port
        ports = {"800%i": port, "910%i": metrics_port}
        command = [*ROGUE, *shlex.split(_replaced(_arguments_in("rogue-web@.service"), ports))]
        super().__init__(name, folder, command, lambda: listens(port), env=env)

    def metric(self, name, path="/metrics", **labels):
        """The sum of the samples that have these labels."""
        url = f"http://127.0.0.1:{self.metrics_port}{path}"
        text = httpx2.get(url, trust_env=False, timeout=30).raise_for_status().text
        return sum(
            sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    @property
    def sockets(self):
        return self.metric("rogue_sockets_open")


class Production:
    def __init__(self, folder, provider, variables):
        self.folder, self.provider = folder, provider
        self.port, self.plain_port, database_port, redis_port, *ports = free_ports(8)
        self.url = f"https://127.0.0.1:{self.port}"
        self.postgres, self.redis = Postgres(folder, database_port), Redis(folder, redis_port)
        variables = {
            "ROGUE_SITE_URL": self.url,
            "DATABASE_URL": self.postgres.url,
            "REDIS_URL": self.redis.url,
            "OPENAI_API_KEY": PROVIDER_KEY,
            **provider.environment,
            **variables,
        }
        self.environment = environment(folder, **variables)
        self.webs = [
            Web("web-1", folder, *ports[:2], self.environment),
            Web("web-2", folder, *ports[2:], self.environment),
        ]
        self.worker = Service(
            "worker",
            folder,
            [*ROGUE, *shlex.split(_arguments_in("rogue-worker.service"))],
            lambda: "Ready to play" in self.worker.output_since_start,
            env=self.environment,
        )
        self.tls = self._certificate()
        # The websocket client reads and writes in two threads, which under TLS 1.3 stalls a
        # few handshakes in a thousand.
        self.socket_tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
        self.socket_tls.maximum_version = ssl.TLSVersion.TLSv1_2
        self.nginx = self._nginx()
        self.parts = [self.postgres, self.redis, *self.webs, self.worker, self.nginx]

    def start(self):
        """Start whatever is not running, and wait until a game can be played."""
        for part in self.parts:
            part.start(wait=part in (self.postgres, self.redis))
        for part in self.parts:
            part.start()
        with self.browser() as client:
            eventually(lambda: client.get("/healthz").status_code == 200, seconds=60)

    def close(self):
        for part in self.parts:
            if part is not self.postgres:
                part.kill()
        self.postgres.close()

    def rogue(self, *arguments, **variables):
        """Run a command with the site's settings, and return what it printed."""
        command = [*ROGUE, *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def query(self, sql, *parameters):
        return self.postgres.query(sql, *parameters)

    def logs(self):
        """All that every part has logged."""
        return "\n".join(path.read_text(errors="replace") for path in self.folder.glob("*.log"))

    def browser(self):
        """A client with cookies of its own: another person."""
        return httpx2.Client(base_url=self.url, verify=self.tls, trust_env=False, timeout=60)

    def submit(self, browser, path, **fields):
        """Open a page and send its form."""
        page = browser.get(path).text
        fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        return browser.post(path, data=fields, headers={"Origin": self.url})

    def new_game(self, game="interrogation", **options):
        """Start a game through the seat API. Returns the path of the seat's socket."""
        with self.browser() as client:
            response = client.post("/api/sessions", json={"game": game, **options})
        assert response.status_code == 201, response.text
        return response.json()["socket"]

    @contextlib.contextmanager
    def seat(self, path, *, browser=None, on=None, **options):
        """A socket through nginx, with a browser's cookies if given, on the web process `on`."""
        if browser:
            cookies = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
            options = {"origin": self.url, "additional_headers": {"Cookie": cookies}, **options}
        options = {"proxy": None, "max_size": None, "max_queue": None, **options}
        address = self.url.replace("https", "wss") + path
        with contextlib.ExitStack() as held:

            def lands():
                # nginx chooses the process with fewer connections, so misses stay open a while.
                before = on and on.sockets
                socket = held.enter_context(connect(address, ssl=self.socket_tls, **options))
                if on is None or on.sockets > before:
                    return socket
                return misses.append(socket)

            misses = []
            socket = eventually(lands)
            for miss in misses:
                miss.close()
            yield Seat(socket)

    def _certificate(self):
        options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        options += " -subj /CN=rogue -addext subjectAltName=IP:127.0.0.1"
        options += " -keyout privkey.pem -out fullchain.pem"
        command = [program("openssl"), *options.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        return ssl.create_default_context(cafile=self.folder / "fullchain.pem")

    def _nginx(self):
        shipped = "".join(path.read_text() for path in sorted(DEPLOY.glob("nginx/*.conf")))
        changes = {
            "listen [::]": "# listen [::]",
            "listen 80 ": f"listen 127.0.0.1:{self.plain_port} ",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            ":8001 ": f":{self.webs[0].port} ",
            ":8002 ": f":{self.webs[1].port} ",
            "/etc/rogue/tls": self.folder,
            "/var/log/nginx": self.folder,
        }
        config = NGINX_MAIN.format(shipped=_replaced(shipped, changes))
        (self.folder / "nginx.conf").write_text(config)
        command = [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]
        return Service("nginx", self.folder, command, lambda: listens(self.port))


@contextlib.contextmanager
def running_production(**variables):
    """The whole stack, with `variables` added to its environment. Voice and rate limits are off."""
    with (
        shared_folder() as folder,
        ScriptedProvider() as provider,
        contextlib.closing(Production(folder, provider, variables)) as site,
    ):
        site.postgres.start()
        site.rogue("prepare")
        site.start()
        yield site


@pytest.fixture(scope="module")
def _production():
    with running_production() as site:
        yield site


@pytest.fixture
def production(_production):
    provider, usual = _production.provider, _production.provider.respond
    _production.start()
    yield _production
    provider.respond = usual
    provider._script.clear()
    provider.requests.clear()
