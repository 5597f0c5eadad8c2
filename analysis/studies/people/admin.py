from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.studies.models import Enrolment
from analysis.studies.people.enrolling import return_code_of
from analysis.studies.people.paying import INTERRUPTED
from rogue_site.read_only import ReadOnly


@admin.register(Enrolment)
class EnrolmentAdmin(ReadOnly, ModelAdmin):
    """For paying people. It shows no game and no condition, so an id leads to no transcript."""

    sidebar_icon = "groups"
    list_display = ["participant", "study", "standing", "code", "return_code", "day"]
    list_display_links = None
    list_filter = ["study"]
    list_select_related = ["study", "session"]
    search_fields = ["participant", "own_code"]
    fields = ["participant", "study"]
    ordering = ["study", "participant", "own_code"]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "study__id__exact"

    @display(label={"Finished": "success", "Playing": "info", "Interrupted": "warning"})
    def standing(self, enrolment: Enrolment) -> str:
        session = enrolment.session
        if session.revealed_at:
            return "Finished"
        if session.is_sealed:
            return "Playing"
        return "Interrupted" if session.outcome == INTERRUPTED else "Dropped out"

    @display(description="completion code")
    def code(self, enrolment: Enrolment) -> str:
        return enrolment.completion_code

    def return_code(self, enrolment: Enrolment) -> str:
        return enrolment.participant and return_code_of(enrolment)

    def day(self, enrolment: Enrolment) -> str:
        return f"{enrolment.created_at:%Y-%m-%d}"
