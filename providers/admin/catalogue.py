import asyncio
import os
from typing import Any

from asgiref.sync import async_to_sync
from django.contrib import admin, messages
from django.db import models, transaction
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.decorators import action, display
from unfold.widgets import UnfoldAdminTextareaWidget

from providers.apis import api_of, provider_of
from providers.models import Endpoint, LanguageModel, ModelCall
from providers.models.catalogue import ASSUMED_PRICES
from providers.probe import Finding, try_model
from providers.selection import NoModel, default_model, environment_decides

# A proxy gives up on the page after 90.
TRY_SECONDS = 80
MAX_TRIED_AT_ONCE = 10


@admin.register(Endpoint)
class EndpointAdmin(ModelAdmin):
    list_display = ["name", "address", "api", "key"]
    search_fields = ["name", "base_url"]
    fieldsets = [
        (None, {"fields": ["name", "base_url", "provider", "key_variable"]}),
        ("Patience", {"fields": ["deadline_seconds", "silence_seconds", "max_attempts"]}),
        ("Limits", {"fields": ["calls_at_once", "calls_a_minute", "longest_line"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Endpoint]:
        return super().get_queryset(request).filter(study="")

    # Whoever sets both the address and the variable can have any secret sent anywhere.
    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def get_readonly_fields(self, request: HttpRequest, obj: Endpoint | None = None) -> list[str]:
        may_point = request.user.is_superuser and not (obj and obj.is_embedded)
        return [] if may_point else ["base_url", "provider", "key_variable"]

    @display(description="address")
    def address(self, endpoint: Endpoint) -> str:
        return "this machine (embedded)" if endpoint.is_embedded else endpoint.base_url

    @display(description="provider")
    def api(self, endpoint: Endpoint) -> str:
        return "llama.cpp" if endpoint.is_embedded else provider_of(endpoint).label

    @display(description="key")
    def key(self, endpoint: Endpoint) -> str:
        if not (variable := endpoint.key_variable):
            return "none needed"
        return f"{variable} is {'set' if os.environ.get(variable, '').strip() else 'not set'}"


@admin.register(LanguageModel)
class LanguageModelAdmin(ModelAdmin):
    list_display = ["name", "model_id", "endpoint", "is_small", "calls"]
    list_filter = ["endpoint"]
    search_fields = ["name", "model_id"]
    actions = ["try_them"]
    actions_submit_line = ["save_and_try"]
    formfield_overrides = {models.JSONField: {"widget": UnfoldAdminTextareaWidget({"rows": 2})}}
    fieldsets = [
        (None, {"fields": ["name", "endpoint", "model_id", "is_default", "fallback"]}),
        ("As a player", {"fields": ["briefing", "is_small", "languages"]}),
        ("Parameters", {"fields": ["temperature", "parameters", "thinking_on", "thinking_off"]}),
        (
            "Capabilities",
            {
                "description": "Leave these alone at first. Rogue fills them in for providers "
                "that it knows, and corrects them when a provider refuses a request.",
                "fields": [
                    "context_tokens",
                    "reasoning_tokens",
                    "json_mode",
                    "token_field",
                    "accepts_temperature",
                    "accepts_stream_options",
                    "accepts_system_role",
                    "accepts_reasoning_summary",
                    "can_stop_thinking",
                    "omits_think_tag",
                ],
            },
        ),
        (
            "Prices",
            {
                "description": f"Until they are entered, a model on another machine counts against "
                f"the caps at {ASSUMED_PRICES}. Enter 0 if it is free.",
                "fields": ["input_price", "cached_input_price", "output_price"],
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LanguageModel]:
        return super().get_queryset(request).filter(endpoint__study="").select_related("endpoint")

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        """It shows which model plays, as the environment may overrule the Default tick."""
        try:
            playing = default_model()
        except NoModel:
            playing = None

        @display(description="new games", label={"Plays": "success"})
        def new_games(model: LanguageModel) -> str:
            return "Plays" if model == playing else ""

        return [*self.list_display[:3], new_games, *self.list_display[3:]]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        if environment_decides() and (tick := form.base_fields.get("is_default")):
            tick.disabled = True
            tick.help_text = (
                "OPENAI_API_KEY or OPENAI_BASE_URL is set, so the environment names the model for "
                "new games. Change ROGUE_MODEL there, or unset both to choose here."
            )
        return form

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        # Unfold offers these buttons only on a row that is already saved.
        buttons = {"actions_submit_line": self.get_actions_submit_line(request, None)}
        return super().add_view(request, form_url, buttons | (extra_context or {}))

    def get_readonly_fields(
        self, request: HttpRequest, obj: LanguageModel | None = None
    ) -> list[str]:
        # Changing these would credit past games to another model.
        has_played = (
            obj and obj.calls.filter(outcome=ModelCall.OK).exclude(purpose="probe").exists()
        )
        return ["endpoint", "model_id"] if has_played else []

    def save_model(
        self, request: HttpRequest, obj: LanguageModel, form: ModelForm, change: bool
    ) -> None:
        if not change:
            for name, value in api_of(obj).first_settings().items():
                if name not in form.changed_data:
                    setattr(obj, name, value)
        for name in ("parameters", "thinking_on", "thinking_off"):
            setattr(obj, name, getattr(obj, name) or {})  # An emptied box comes as None.
        super().save_model(request, obj, form, change)

    @display(description="ledger")
    def calls(self, model: LanguageModel) -> str:
        url = reverse("admin:providers_modelcall_changelist", query={"model__id__exact": model.pk})
        return format_html(
            '<a class="text-primary-600 dark:text-primary-500" href="{}">Calls</a>', url
        )

    @admin.action(description="Try the selected models", permissions=["change"])
    def try_them(self, request: HttpRequest, queryset: QuerySet[LanguageModel]) -> None:
        if queryset.count() > MAX_TRIED_AT_ONCE:
            messages.error(request, f"Try at most {MAX_TRIED_AT_ONCE} models at a time.")
        else:
            _try(request, list(queryset))

    @action(description="Save and try it", permissions=["change"])
    def save_and_try(self, request: HttpRequest, model: LanguageModel) -> None:
        # Inside the form's transaction, the wait would hold SQLite's one write lock.
        transaction.on_commit(lambda: _try(request, [model]))


def _try(request: HttpRequest, chosen: list[LanguageModel]) -> None:
    async def try_all() -> list[Finding]:
        tries = (try_model(model, owner="admin", seconds=TRY_SECONDS) for model in chosen)
        return await asyncio.gather(*tries)

    for model, finding in zip(chosen, async_to_sync(try_all)(), strict=True):
        level = messages.SUCCESS if finding.works else messages.ERROR
        messages.add_message(request, level, format_html("{}: {}", model, finding.message))
