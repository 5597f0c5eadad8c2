import secrets
from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from pydantic import ValidationError

from scenarios.admin.table import RowAdmin
from scenarios.admin.theme_form import FIELDSETS, ThemeForm
from scenarios.case import LEVELS
from scenarios.generator import generate, languages
from scenarios.models import ThemeRow


@admin.register(ThemeRow)
class ThemeAdmin(RowAdmin):
    form = ThemeForm  # type: ignore[assignment]
    fieldsets = FIELDSETS
    compressed_fields = False
    warn_unsaved_form = True
    list_display = ["slug", "teaser", "language", "active"]
    list_before_template = "admin/scenarios/themerow/list_note.html"
    search_fields = ["slug", "teaser"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        """`?from=` starts from another theme, and with `&language=` is its translation."""
        source = self.get_object(request, request.GET.get("from", ""))
        if source is None or not self.has_view_permission(request):
            return {}
        values = model_to_dict(source, exclude=["id", "active"])
        language = request.GET.get("language")
        return values | ({"language": language} if language else {"slug": ""})

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        bare = [code for code in languages() if not ThemeRow.objects.in_play(code).exists()]
        return super().changelist_view(request, {"without_themes": bare})

    def render_change_form(self, request: HttpRequest, context: Any, **kwargs: Any) -> HttpResponse:
        form, row, theme = context["adminform"].form, kwargs.get("obj"), None
        if form.is_bound:
            theme = None if form.errors else form.theme
        elif row:
            with suppress(ValidationError):
                theme = row.as_theme()
            written = ThemeRow.objects.filter(slug=row.slug).values_list("language", flat=True)
            context["untranslated"] = sorted({*languages()} - {*written})
        if theme:
            seed = secrets.token_hex(8)
            context["previews"] = [generate(theme, level, seed) for level in LEVELS]
        return super().render_change_form(request, context, **kwargs)

    def response_add(self, request: HttpRequest, obj: ThemeRow, *args: Any) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: ThemeRow) -> HttpResponse:
        use = "New cases may now have it." if obj.active else "No new case will have it."
        self.message_user(request, f"Saved. {use}")
        return redirect("admin:scenarios_themerow_change", obj.pk)
