"""The `rogue` command: Django's management commands, with our settings."""

import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # A console that lacks a letter shows its code, as it already does in errors.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rogue_site.settings")
    try:
        # Django would hide a bad setting behind "unknown command".
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.exit(f"rogue: {error}")
    execute_from_command_line(["rogue", *sys.argv[1:]])
