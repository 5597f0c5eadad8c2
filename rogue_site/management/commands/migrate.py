from typing import Any

from django.core.management.commands import migrate

from rogue_common import locks


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        with locks.one_at_a_time():
            super().handle(*args, **options)
