from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from analysis.studies.database import prepare_database
from rogue_site import setup


class Command(BaseCommand):
    help = "Migrate and load the shipped cases, for `rogue serve`. Run it after every upgrade."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--admin-link",
            action="store_true",
            help="print a link that creates the first admin; keep it out of logs",
        )

    def handle(self, *args: Any, admin_link: bool, **options: Any) -> None:
        prepare_database()
        self.stdout.write("The database is ready.")
        if setup.has_admin():
            if admin_link:
                self.stdout.write("There is an admin already; `rogue changepassword` can help.")
        elif admin_link:
            site = settings.ROGUE_SITE_URL or "http://localhost:8000"
            self.stdout.write(f"This link creates the first admin, once: {site}{setup.new_link()}")
        else:
            self.stdout.write("There is no admin yet. Run `rogue prepare --admin-link`.")
