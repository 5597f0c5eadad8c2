from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.access import label_first
from analysis.findings.corrections import corrected_since
from analysis.findings.freezing import frozen_content
from analysis.findings.models import Finding
from analysis.studies.models import Study
from games.models import Session
from rogue_common.admin_pages import may_view

SOUND, CORRECTED = "No known fault", "Corrected since"


class FreezeForm(forms.ModelForm):
    worked_out: dict[str, Any] | None = None

    class Meta:
        model = Finding
        fields = ["study", "title", "is_public"]
        help_texts = {
            "study": "Its declared results are copied as they stand now, and never change.",
            "title": "Leave empty for the study's own.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "title" in self.fields:
            self.fields["title"].required = False

    def clean(self) -> None:
        study: Study | None = self.cleaned_data.get("study")
        if study and not self.errors:
            try:
                self.instance.content = self.worked_out or frozen_content(study)
            except ValidationError as error:
                raise ValidationError({"study": error}) from None
            self.instance.game = study.plan.game
            self.cleaned_data["title"] = (
                self.cleaned_data["title"] or study.plan.title or study.name
            )


@admin.register(Finding)
class FindingAdmin(ModelAdmin):
    form = FreezeForm
    sidebar_icon = "ac_unit"
    list_display = ["title", "study", "frozen_at", "counting", "is_public"]
    list_select_related = ["study"]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if waiting := label_first(request, Session.objects.filter(study_game__pilot=False)):
            return waiting
        # Before the admin's transaction, which on SQLite would hold up every game meanwhile.
        if request.method == "POST" and self.has_add_permission(request):
            trial = FreezeForm(request.POST)
            vars(request)["frozen_content"] = trial.instance.content if trial.is_valid() else None
        return super().add_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[forms.ModelForm]:
        form = super().get_form(request, *args, **kwargs)
        form.worked_out = getattr(request, "frozen_content", None)
        return form

    def get_readonly_fields(self, request: HttpRequest, obj: Finding | None = None) -> list[str]:
        return ["study", "title", "frozen_at", "faults"] if obj else []

    @display(label={SOUND: "success", CORRECTED: "warning"})
    def counting(self, finding: Finding) -> str:
        return CORRECTED if corrected_since(finding) else SOUND

    @display(description="faults corrected since")
    def faults(self, finding: Finding) -> str:
        if not (faults := corrected_since(finding)):
            return "None that bears on it."
        advice = "Its public page says so. Freeze the study again to count it by today's rules."
        return format_html_join("", '<p class="mb-2">{}</p>', zip([*faults, advice], strict=True))

    def has_add_permission(self, request: HttpRequest) -> bool:
        """Freezing shows a study's results, so it takes the right to see them."""
        return may_view(request, "analysis.study") and super().has_add_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
