import os
import socket
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.http.request import validate_host

from booth import lan
from games.live import idle_reading
from rogue_common import preflight
from rogue_site import setup
from rogue_site.management.commands import serve
from scenarios.shipped import load_shipped

_HERE = "127.0.0.1"
_EVERY_ADDRESS = {"0.0.0.0": _HERE, "::": "::1"}


class Command(serve.Command):
    help = "Migrate, load the shipped cases, start the model and the voices, and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
        parser.add_argument(
            "--lan",
            nargs="?",
            const=True,
            type=IPv4Address,
            metavar="ADDRESS",
            help="let the local network in, but not to the admin, and show a QR code; "
            "this machine's address is found unless you give it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.lan_address = options["lan"] and _lan_address(options["lan"])
        if self.lan_address:
            settings.ADMIN_IS_LOCAL = True
            options["host"], options["port"] = _HERE, options["port"] or _free_port()
        super().handle(*args, **options)

    def hosts(self) -> list[str]:
        return list(dict.fromkeys([self.host, self.lan_address or self.host]))

    def prepare(self) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        load_shipped()
        self.admin_link = setup.new_link()

    def read_ahead(self) -> None:
        idle_reading.read_first_case()

    def announce(self, port: int) -> None:
        name = self.lan_address or _EVERY_ADDRESS.get(self.host, self.host)
        name = f"[{name}]" if ":" in name else name
        if not validate_host(name, settings.ALLOWED_HOSTS):
            settings.ALLOWED_HOSTS.append(name)
        url = settings.ROGUE_SITE_URL or f"http://{name}:{port}"
        if self.lan_address:
            settings.ROGUE_SITE_URL = url
            settings.ALLOWED_HOSTS.append(_HERE)
        self._print_banner(url, f"http://{_HERE}:{port}" if self.lan_address else url)
        if not self.options["no_browser"]:
            _open_browser(url)

    def say(self, text: str) -> None:
        with suppress(OSError):  # The terminal may be gone.
            self.stdout.write(text)
            self.stdout.flush()

    def _print_banner(self, url: str, admin: str) -> None:
        lines = [f"Play   {url}/", f"Model  {self.model}", f"Data   {settings.ROGUE_DATA_DIR}"]
        if self.admin_link:
            lines += [
                f"Admin  {admin}{self.admin_link}",
                "       (creates the first admin; works once)",
            ]
        else:
            lines += [f"Admin  {admin}/admin/"]
        if self.lan_address:
            code = lan.qr_code(f"{url}/", colour=self.stdout.isatty())
            lines += [f"Score  {url}/booth/score/", "", "Scan to play on this network:", "", *code]
        is_named = settings.ROGUE_SITE_URL or os.environ.get("ROGUE_ALLOWED_HOSTS")
        if self.host in _EVERY_ADDRESS and not is_named:
            lines += ["", "To let other devices in, list this machine in ROGUE_ALLOWED_HOSTS."]
        lines = ["", "Rogue is ready. One of them is lying.", "", *lines, "", "Ctrl-C stops it."]
        self.say("\n".join(f"  {line}".rstrip() for line in lines))


def _lan_address(given: IPv4Address | bool) -> str:
    if settings.ROGUE_SITE_URL:
        raise CommandError("--lan chooses the site's address. Unset ROGUE_SITE_URL, or drop --lan.")
    if isinstance(given, IPv4Address):
        if given.is_unspecified:
            raise CommandError("--lan takes one of this machine's addresses. For all, use --host.")
        preflight.check_address(str(given), 0, "--lan")
        return str(given)
    if found := lan.address():
        return found
    raise CommandError(
        "This machine has no address on a local network. "
        "Join the Wi-Fi, or give the address, as in --lan 192.168.1.20."
    )


def _free_port() -> int:
    """Chosen beforehand, so that both addresses get the same."""
    with socket.create_server((_HERE, 0)) as probe:
        return probe.getsockname()[1]


def _open_browser(url: str) -> None:
    # With no desktop, Python would open a text browser on top of the banner.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
