import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from providers import selection
from providers.embedded import server as embedded
from providers.embedded.errors import EmbeddedUnavailable
from providers.models import Endpoint, LanguageModel
from providers.probe import try_model
from providers.speech.check import check_speech, is_speech_expected
from providers.speech.errors import SpeechUnavailable
from rogue_common import preflight

_FIXABLE = (
    CommandError,
    DatabaseError,
    EmbeddedUnavailable,
    ImproperlyConfigured,
    SpeechUnavailable,
)


class Command(BaseCommand):
    help = "Try the database, each endpoint and speech, and say what to fix."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.failures = 0
        self.tried_endpoint: int | None = None
        if self._check("database", _database):
            self._check("model", self._default_model)
            self._other_endpoints()
        if settings.REDIS_URL:
            self._check("redis", _redis)
        self._check("speech", lambda: asyncio.run(check_speech()), needed=is_speech_expected())
        if self.failures:
            raise CommandError(f"{self.failures} to fix.")
        self.stdout.write("Ready to play.")

    def _check(self, subject: str, check: Callable[[], str], *, needed: bool = True) -> bool:
        try:
            mark, message = self.style.SUCCESS("ok  "), check()
            passed = True
        except _FIXABLE as error:
            mark = self.style.ERROR("FAIL") if needed else self.style.WARNING("warn")
            message, passed = str(error), False
            self.failures += needed
        self.stdout.write(f"{mark}  {subject:<8}  {message}")
        self.stdout.flush()
        return passed

    def _default_model(self) -> str:
        model = selection.default_model()
        self.tried_endpoint = model.endpoint_id
        with ExitStack() as stack:
            if model.is_embedded:
                stack.enter_context(embedded.running())
            message, weights = _try(model), selection.weights_of(model)
        return f"{message}; SHA-256 {weights}" if weights else message

    def _other_endpoints(self) -> None:
        """New games do not depend on these, so a failure is only a warning."""
        for endpoint in Endpoint.objects.filter(is_embedded=False, study=""):
            if endpoint.pk != self.tried_endpoint:
                self._check("endpoint", partial(_newest_model, endpoint), needed=False)


def _database() -> str:
    preflight.check_database()
    executor = MigrationExecutor(connection)
    if not executor.loader.applied_migrations:
        call_command("migrate", interactive=False, verbosity=0)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("Its tables are out of date. Run `rogue migrate`.")
    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def _redis() -> str:
    preflight.check_redis()
    return "answered"


def _newest_model(endpoint: Endpoint) -> str:
    models = LanguageModel.objects.filter(endpoint=endpoint).select_related("endpoint")
    if model := models.order_by("pk").last():
        return _try(model)
    raise CommandError(f"{endpoint} has no model. Add one in the admin.")


def _try(model: LanguageModel) -> str:
    finding = asyncio.run(try_model(model, owner="doctor"))
    message = f"{model.model_id} ({model.endpoint.base_url or 'embedded'}): {finding.message}"
    if not finding.works:
        raise CommandError(message)
    return message
