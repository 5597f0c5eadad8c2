import os
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress

from django.conf import settings
from django.core.management import call_command
from django.http.request import validate_host

from rogue_site import setup
from rogue_site.management.commands import serve
from scenarios.shipped import load_shipped

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(serve.Command):
    help = "Migrate, load the shipped cases, start the model and the voices, and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def prepare(self) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        load_shipped()
        self.admin_link = setup.new_link()

    def announce(self, port: int) -> None:
        name = _EVERY_ADDRESS.get(self.host, self.host)
        name = f"[{name}]" if ":" in name else name
        if not validate_host(name, settings.ALLOWED_HOSTS):
            settings.ALLOWED_HOSTS.append(name)
        url = settings.ROGUE_SITE_URL or f"http://{name}:{port}"
        self._print_banner(url)
        if not self.options["no_browser"]:
            _open_browser(url)

    def say(self, text: str) -> None:
        with suppress(OSError):  # The terminal may be gone.
            self.stdout.write(text)
            self.stdout.flush()

    def _print_banner(self, url: str) -> None:
        lines = [f"Play   {url}/", f"Model  {self.model}", f"Data   {settings.ROGUE_DATA_DIR}"]
        if self.admin_link:
            lines += [
                f"Admin  {url}{self.admin_link}",
                "       (creates the first admin; works once)",
            ]
        else:
            lines += [f"Admin  {url}/admin/"]
        is_named = settings.ROGUE_SITE_URL or os.environ.get("ROGUE_ALLOWED_HOSTS")
        if self.host in _EVERY_ADDRESS and not is_named:
            lines += ["", "To let other devices in, list this machine in ROGUE_ALLOWED_HOSTS."]
        lines = ["", "Rogue is ready. One of them is lying.", "", *lines, "", "Ctrl-C stops it."]
        self.say("\n".join(f"  {line}".rstrip() for line in lines))


def _open_browser(url: str) -> None:
    # With no desktop, Python would open a text browser on top of the banner.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
