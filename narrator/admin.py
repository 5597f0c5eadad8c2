from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from unfold.admin import ModelAdmin

from games.models import Session
from narrator.models import Design
from rogue_common.read_only import ReadOnly


@admin.register(Design)
class DesignAdmin(ReadOnly, ModelAdmin):
    """Read-only. The talks are players' data, so the Curator group has no permission here."""

    list_display = ["__str__", "started", "status", "strategy_slug", "skeleton"]
    list_filter = ["strategy_slug", "skeleton", "session__language", "session__origin"]
    search_fields = ["scenario__title", "session__turns__text"]
    fields = ["scenario", "strategy", "skeleton", "session", "started", "status", "dialogue"]
    readonly_fields = fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Design]:
        games = Session.objects.readable_by(request.user)
        if not request.user.has_perm("games.unseal_session"):
            games = games.unsealed()
        return (
            super()
            .get_queryset(request)
            .filter(session__in=games)
            .select_related("session", "scenario")
        )

    def has_delete_permission(self, request: HttpRequest, obj: Design | None = None) -> bool:
        """Only along with its game, which is what holds the talk."""
        page = request.resolver_match.url_name if request.resolver_match else None
        return not (page or "").startswith("narrator_")

    @admin.display(ordering="session__created_at")
    def started(self, design: Design) -> str:
        return f"{design.session.created_at:%Y-%m-%d %H:%M} UTC"

    @admin.display(ordering="session__status")
    def status(self, design: Design) -> str:
        return design.session.get_status_display()

    def dialogue(self, design: Design) -> str:
        return render_to_string("admin/narrator/dialogue.html", {"turns": design.session.history()})
