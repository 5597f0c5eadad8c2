import logging
import re
import signal
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import ExitStack, suppress
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.core.signals import request_finished
from django.db import Error as DatabaseError
from django.db import connection

from games.live import clock, idle_reading
from participants import housekeeping
from providers import selection
from providers.embedded import server as embedded
from providers.embedded.names import model_name
from providers.speech import voices
from rogue_common import preflight
from rogue_site import proxy_and_origin, uploads
from rogue_site.metrics import listener, process

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Serve the site from a database that `rogue prepare` has made ready."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port", type=_port, default=8000, help="default: 8000; 0 takes any free port"
        )
        parser.add_argument(
            "--host",
            type=_host,
            default="127.0.0.1",
            help="the address to listen on; default: 127.0.0.1, this machine only",
        )
        parser.add_argument(
            "--proxy",
            type=_network,
            action="append",
            default=[],
            metavar="ADDRESS",
            help="believe X-Forwarded-For and X-Forwarded-Proto from this address or network",
        )
        parser.add_argument(
            "--processes",
            type=_count,
            default=1,
            metavar="N",
            help="how many processes serve this site; more than one needs REDIS_URL",
        )
        parser.add_argument(
            "--metrics-port", type=_port, metavar="PORT", help="answer Prometheus on this port"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.options, self.host = options, options["host"]
        _on_stop_signal(_interrupt)
        try:
            with suppress(KeyboardInterrupt), ExitStack() as running:
                self._check()
                running.enter_context(preflight.only_site())
                running.callback(connection.close)
                self.prepare()
                self.model = self._start_model(running)
                running.enter_context(voices.running())
                self.read_ahead()
                running.enter_context(housekeeping.running())
                if options["metrics_port"]:
                    running.enter_context(listener.listening(self.host, options["metrics_port"]))
                self._serve()
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            raise CommandError(f"The database {name} cannot be used: {error}") from error
        except (embedded.EmbeddedUnavailable, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from error
        self.say("Rogue has stopped.")

    def hosts(self) -> list[str]:
        return [self.host]

    def prepare(self) -> None:
        preflight.check_migrated()

    def read_ahead(self) -> None:
        """A server must open quickly, so it leaves every case to the model's idle time."""

    def announce(self, port: int) -> None:
        self.say(f"Serving on {self.host}, port {port}, with {self.model}.")

    def say(self, text: str) -> None:
        logger.info(text)

    def _check(self) -> None:
        options = self.options
        if settings.ROGUE_HTTPS:
            if not options["proxy"]:
                raise CommandError(
                    "ROGUE_SITE_URL starts with https://, so a proxy must handle TLS. "
                    "Give its address, as in --proxy 127.0.0.1, or unset ROGUE_SITE_URL."
                )
            self.check(tags=["security"], include_deployment_checks=True)
        if options["processes"] > 1 and not settings.REDIS_URL:
            raise CommandError("Several processes need REDIS_URL to share their games.")
        for host in self.hosts():
            preflight.check_address(host, options["port"])
        if options["metrics_port"]:
            preflight.check_address(self.host, options["metrics_port"], "--metrics-port")
        preflight.check_database()
        preflight.check_redis()

    def _start_model(self, running: ExitStack) -> str:
        if not selection.uses_embedded():
            return str(selection.default_model())
        self.say(f"Starting {model_name()}")
        running.enter_context(embedded.running())
        return f"{model_name()}, on this machine"

    def _serve(self) -> None:
        # SQLite's stays open: whenever its last connection closes, it syncs and deletes its log,
        # which would add some 15 ms to every step of a game.
        if connection.vendor != "sqlite":
            connection.close()
        request_finished.connect(_close_connection)

        # Late, since it installs Twisted's reactor and loads the whole site.
        from rogue_site.server import SiteServer

        def on_ready(port: int) -> None:
            uploads.limit(server.http_factory)
            if embedded.address():
                clock.spawn(idle_reading.read_forever())
            self.announce(port)

        server = SiteServer(self.hosts(), self.options["port"], on_ready=on_ready)
        application = proxy_and_origin.behind(
            self.options["proxy"], proxy_and_origin.own_pages_only(server.application)
        )
        if self.options["metrics_port"]:
            application = process.counted(application)
            process.watch(server.loop)
        server.application = application
        _on_stop_signal(server.request_stop)
        try:
            server.serve()
        except OSError as error:
            raise preflight.address_error(self.host, self.options["port"], error) from error


def _close_connection(**details: Any) -> None:
    # Each request has a thread of its own, so nobody could use its connection again.
    connection.close()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to 65535")
    return int(text)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a number from 1 up")
    return int(text)


def _host(text: str) -> str:
    host = text.strip("[] ")
    if not re.fullmatch(r"[A-Za-z0-9.:-]+", host):
        raise ArgumentTypeError(f"{text!r} is not an address such as 127.0.0.1")
    return host


def _network(text: str) -> proxy_and_origin.Network:
    try:
        return ip_network(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not like 127.0.0.1 or 10.0.0.0/24") from None


def _interrupt() -> None:
    _on_stop_signal(lambda: None)  # A second Ctrl-C must not cut the clean-up short.
    raise KeyboardInterrupt


def _on_stop_signal(stop: Callable[[], None]) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        # Under nohup, a hang-up stays ignored.
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, lambda *_: stop())
