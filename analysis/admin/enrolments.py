from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.studies.models import Enrolment, Standing
from analysis.studies.people.enrolling import return_code_of
from rogue_common.admin_pages import download
from rogue_common.read_only import ReadOnly
from scenarios.files.formulas import guarded_csv


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(label), str(label)) for label in Standing.labels]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        everyone = queryset.select_related(None).select_related("session")
        return queryset.filter(
            pk__in=[each.pk for each in everyone if each.standing.label == self.value()]
        )


@admin.register(Enrolment)
class EnrolmentAdmin(ReadOnly, ModelAdmin):
    """Lists the people to pay. It shows no game or condition, so an id leads to no transcript."""

    sidebar_icon = "groups"
    list_display = ["participant", "study", "standing", "code", "return_code", "day"]
    list_display_links = None
    list_filter = ["study", StandingFilter]
    actions = ["download"]
    list_select_related = ["study", "session"]
    search_fields = ["participant", "own_code"]
    fields = ["participant", "study"]
    ordering = ["study", "participant", "own_code"]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("study__id__exact", "standing")

    @admin.action(description="Download as CSV", permissions=["view"])
    def download(self, request: HttpRequest, enrolments: QuerySet[Any]) -> HttpResponse:
        rows = [
            [each.participant, each.study.name, each.standing.label, each.code, self.day(each)]
            for each in enrolments
        ]
        table = [["participant", "study", "standing", "code", "day"], *rows]
        return download("participants.csv", guarded_csv(table))

    @display(
        label={
            "Finished": "success",
            "Left over": "success",
            "Playing": "info",
            "Interrupted": "warning",
        }
    )
    def standing(self, enrolment: Enrolment) -> str:
        return str(enrolment.standing.label)

    def code(self, enrolment: Enrolment) -> str:
        return enrolment.code

    def return_code(self, enrolment: Enrolment) -> str:
        return enrolment.participant and return_code_of(enrolment)

    def day(self, enrolment: Enrolment) -> str:
        return f"{enrolment.created_at:%Y-%m-%d}"
