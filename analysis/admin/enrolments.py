from typing import Any

from django.contrib import admin
from django.db.models import Case, QuerySet, Value, When
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.studies.models import INTERRUPTED, Enrolment
from analysis.studies.people.enrolling import return_code_of
from games.models import Status
from rogue_common.read_only import ReadOnly
from scenarios.files.formulas import guarded_csv

_STANDINGS = ("Finished", "Playing", "Interrupted", "Dropped out")
_STANDING = Case(
    When(session__revealed_at__isnull=False, then=Value("Finished")),
    When(session__status__in=(Status.WAITING, Status.PLAYING), then=Value("Playing")),
    When(session__outcome=INTERRUPTED, then=Value("Interrupted")),
    default=Value("Dropped out"),
)


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(standing, standing) for standing in _STANDINGS]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(standing=self.value()) if self.value() else queryset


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

    def get_queryset(self, request: HttpRequest) -> QuerySet[Enrolment]:
        return super().get_queryset(request).annotate(standing=_STANDING)

    @admin.action(description="Download as CSV", permissions=["view"])
    def download(self, request: HttpRequest, enrolments: QuerySet[Any]) -> HttpResponse:
        rows = [
            [each.participant, each.study.name, each.standing, each.code, self.day(each)]
            for each in enrolments
        ]
        table = [["participant", "study", "standing", "code", "day"], *rows]
        response = HttpResponse(guarded_csv(table), "text/csv; charset=utf-8")
        response["Content-Disposition"] = content_disposition_header(True, "participants.csv") or ""
        return response

    @display(label={"Finished": "success", "Playing": "info", "Interrupted": "warning"})
    def standing(self, enrolment: Any) -> str:
        return enrolment.standing

    def code(self, enrolment: Enrolment) -> str:
        return enrolment.code

    def return_code(self, enrolment: Enrolment) -> str:
        return enrolment.participant and return_code_of(enrolment)

    def day(self, enrolment: Enrolment) -> str:
        return f"{enrolment.created_at:%Y-%m-%d}"
