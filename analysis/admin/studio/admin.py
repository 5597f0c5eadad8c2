from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.studio import playtests
from analysis.playtests.models import Playtest
from rogue_common.admin_pages import may_view
from rogue_common.read_only import ReadOnly


@admin.register(Playtest)
class PlaytestAdmin(ReadOnly, ModelAdmin):
    """Playtests hold no players' data, so they are open to whoever may see the cases."""

    list_display = ["case", "state", "played", "model", "created_at"]
    list_select_related = ["version", "model"]
    search_fields = ["version__scenario__title", "version__scenario__slug"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Playtest]:
        return Playtest.objects.counted().order_by("-pk")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # A filter could follow a relation to who made a case.
        return False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return may_view(request, "scenarios.scenario")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return may_view(request, "scenarios.scenario")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        return playtests.report(request, object_id)

    def case(self, playtest: Playtest) -> str:
        return str(playtest.version)

    @display(label={"Under way": "info", "Done": "success", "Stopped": "warning"})
    def state(self, playtest: Any) -> str:
        if playtest.stopped:
            return "Stopped"
        return "Under way" if playtest.ended < playtest.length else "Done"

    def played(self, playtest: Any) -> str:
        return f"{playtest.ended} of {playtest.length}"
