from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, call_command

from participants import retention
from participants.models import Policy


class Command(BaseCommand):
    help = "Delete people's games that are older than the data policy allows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count, and delete nothing")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        call_command("migrate", interactive=False, verbosity=0)
        policy = Policy.get()
        self.stdout.write(
            f"Games are kept for {policy.days_with_consent:,} days with consent, "
            f"and {policy.days_without_consent:,} without."
        )
        if dry_run:
            self.stdout.write(f"Games that would be deleted: {retention.due(policy).count():,}.")
        else:
            self.stdout.write(f"Games deleted: {retention.enforce():,}.")
