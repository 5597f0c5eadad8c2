from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import NestedObjects
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.admin import ModelAdmin
from unfold.decorators import display

from scenarios.admin import case_views
from scenarios.admin.access import PLAYERS_OWN, cases_open_to, free_to_copy
from scenarios.admin.case_form import FIELDSETS, CaseForm, FactInline
from scenarios.admin.downloads import as_case_files, as_classic_files
from scenarios.admin.upload import upload_view
from scenarios.models import Scenario, ScenarioVersion, Status
from scenarios.publishing import NotReady, findings_of, publish_if_ready

_GENERATED = Q(generated=True, listed=False)


class ShelfFilter(admin.SimpleListFilter):
    """Keeps players' own and generated cases, which may be thousands, out of the curators' list."""

    title = "shelf"
    parameter_name = "shelf"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("players", "Players’ own cases"), ("generated", "Generated cases")]

    def choices(self, changelist: Any) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": "Curated cases"}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        shelves = {"players": PLAYERS_OWN, "generated": _GENERATED}
        return queryset.filter(shelves.get(self.value() or "", ~PLAYERS_OWN & ~_GENERATED))


@admin.register(Scenario)
class ScenarioAdmin(ModelAdmin):
    form = CaseForm
    fieldsets = FIELDSETS
    inlines = [FactInline]
    prepopulated_fields = {"slug": ["title"]}
    compressed_fields = False
    warn_unsaved_form = True
    list_display = ["title", "state", "checks", "language", "difficulty", "updated_at"]
    list_filter = [ShelfFilter, "status", "language", "difficulty"]
    list_before_template = "admin/scenarios/scenario/list_tools.html"
    list_per_page = 50
    search_fields = ["title", "slug", "situation"]
    actions = ["publish", "retire", "export", "export_classic"]
    custom_urls = (
        ("import/", "scenarios_scenario_import", upload_view),
        ("<int:pk>/retire/", "scenarios_scenario_retire", case_views.retire),
        ("<int:pk>/promote/", "scenarios_scenario_promote", case_views.promote),
        ("<int:pk>/duplicate/", "scenarios_scenario_duplicate", case_views.duplicate),
        ("<int:pk>/restore/<int:number>/", "scenarios_scenario_restore", case_views.restore),
        ("<int:pk>/export/<slug:form>/", "scenarios_scenario_export", case_views.export),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Scenario]:
        return cases_open_to(request).select_related("version").prefetch_related("facts")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Filtering by maker would tell a curator which cases one player made.
        return "maker" not in lookup and super().lookup_allowed(lookup, value, request)

    def get_readonly_fields(self, request: HttpRequest, obj: Scenario | None = None) -> list[str]:
        return ["slug"] if obj and obj.version else []

    def get_prepopulated_fields(self, request: HttpRequest, obj: Scenario | None = None) -> Any:
        return {} if obj else self.prepopulated_fields

    def get_form(self, request: HttpRequest, obj: Scenario | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)
        if original := form.base_fields.get("translation_of"):
            originals = ~PLAYERS_OWN & ~_GENERATED & Q(translation_of=None)
            if obj:
                originals = (originals | Q(pk=obj.translation_of_id)) & ~Q(pk=obj.pk)
            original.queryset = Scenario.objects.filter(originals)
            original.widget = original.widget.widget
        if obj and obj.maker and not obj.listed and "listed" in form.base_fields:
            # Promotion runs the checks; this switch would not.
            form.base_fields["listed"].disabled = True
        return form

    @display(label={"Published": "success", "Edited": "warning", "Retired": "danger"})
    def state(self, scenario: Scenario) -> str:
        edited = scenario.status == Status.PUBLISHED and scenario.has_unpublished_edits
        return "Edited" if edited else scenario.get_status_display()

    def checks(self, scenario: Scenario) -> str:
        findings = findings_of(scenario.as_case())
        blocking = sum(finding.blocking for finding in findings)
        if blocking:
            return f"{blocking} to fix"
        return f"{len(findings)} to consider" if findings else "Passed"

    def render_change_form(self, request: HttpRequest, context: Any, **kwargs: Any) -> HttpResponse:
        if scenario := kwargs.get("obj"):
            # After a refused save, `scenario` holds the refused values.
            saved = Scenario.objects.get(pk=scenario.pk)
            context["saved"] = saved
            context["findings"] = [
                (finding, _anchor(finding.field)) for finding in findings_of(saved.as_case())
            ]
        return super().render_change_form(request, context, **kwargs)

    def response_add(self, request: HttpRequest, obj: Scenario, *args: Any) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Scenario) -> HttpResponse:
        if "_popup" in request.POST:
            return super().response_change(request, obj)
        if "_publish" in request.POST and self.has_change_permission(request, obj):
            self.publish(request, Scenario.objects.filter(pk=obj.pk))
        else:
            messages.success(request, "Saved.")
        return redirect("admin:scenarios_scenario_change", obj.pk)

    def history_view(self, request: HttpRequest, object_id: str, **kwargs: Any) -> HttpResponse:
        return case_views.history(request, object_id, self)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Versions go with their case, unless something was played on them."""
        collector = NestedObjects(using="default")
        collector.collect(list(objs))
        collector.collect(list(ScenarioVersion.objects.filter(scenario__in=list(objs))))
        users = [one for one in collector.protected if one._meta.app_label != "scenarios"]
        # Counted and not named: games are players' data.
        protected = [f"{len(users)} games or other records. Retire it instead."] if users else []
        return [str(one) for one in objs], {"cases": len(objs)}, set(), protected

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Scenario]) -> None:
        for scenario in queryset:
            scenario.delete()

    @admin.action(description="Publish", permissions=["change"])
    def publish(self, request: Any, queryset: QuerySet[Scenario]) -> None:
        for scenario in queryset:
            try:
                version = publish_if_ready(scenario, request.user)
            except NotReady as error:
                messages.error(request, str(error))
            else:
                self.log_change(request, scenario, f"Published version {version.number}.")
                messages.success(request, f"“{scenario}” is published as version {version.number}.")

    @admin.action(description="Retire", permissions=["change"])
    def retire(self, request: HttpRequest, queryset: QuerySet[Scenario]) -> None:
        for scenario in queryset:
            scenario.retire()
            self.log_change(request, scenario, "Retired.")
            messages.success(request, f"“{scenario}” is retired.")

    @admin.action(description="Export as case files")
    def export(self, request: HttpRequest, queryset: QuerySet[Scenario]) -> HttpResponse | None:
        return as_case_files(cases) if (cases := free_to_copy(request, queryset)) else None

    @admin.action(description="Export as three text files each")
    def export_classic(
        self, request: HttpRequest, queryset: QuerySet[Scenario]
    ) -> HttpResponse | None:
        return as_classic_files(cases) if (cases := free_to_copy(request, queryset)) else None


def _anchor(field: str) -> str:
    return "fact-sheet" if field == "facts" else f"id_{field.replace('.', '-')}"
