from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin

from analysis.admin.access import readable
from analysis.admin.labelling import agreement_pages, queue_pages
from analysis.admin.labelling.forms import DrawForm
from analysis.labelling.models import Assignment, Sample
from games.models import Session
from rogue_common.admin_pages import admin_page, require, selection
from rogue_common.read_only import ReadOnly


@admin.action(description="Draw a sample to label blind", permissions=["sample"])
def draw_sample(games_admin: Any, request: HttpRequest, games: QuerySet[Session]) -> HttpResponse:
    """An action of the list of games. Its form posts the same selection back to that list."""
    given = request.POST if "draw" in request.POST else None
    return _draw(request, DrawForm(given, games=games, chosen=True))


def _draw(request: HttpRequest, form: DrawForm) -> HttpResponse:
    require(request.user.has_perm("analysis.add_sample"))
    if sample := form.save(request.user):
        if sample.population < form.cleaned_data["size"]:
            messages.info(request, f"There were only {sample.population} items, so all were drawn.")
        return redirect(sample)
    context = {"title": "Draw a sample", "form": form, "selection": selection(request)}
    return admin_page(request, "admin/labelling/draw.html", context)


@admin.register(Sample)
class SampleAdmin(ModelAdmin):
    sidebar_icon = "casino"
    list_display = ["name", "codebook", "study", "labelled", "created_at"]
    list_select_related = ["codebook", "study"]
    search_fields = ["name"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sample]:
        kept = Q(items__session__consented=True)
        done = kept & Q(items__assignments__answered_at__isnull=False)
        return Sample.objects.annotate(
            total=Count("items__assignments", filter=kept),
            done=Count("items__assignments", filter=done),
        ).order_by("-created_at")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # A filter could follow a relation to another labeller's answers.
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Or a check that went badly could be drawn again until it went well.
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        given = request.POST if request.method == "POST" else None
        return _draw(request, DrawForm(given, games=readable(request.user), chosen=False))

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        try:
            pk = UUID(object_id)
        except ValueError:
            raise Http404 from None
        return agreement_pages.sample_page(request, pk)

    def labelled(self, sample: Any) -> str:
        return f"{sample.done} of {sample.total}"


@admin.register(Assignment)
class PilesAdmin(ReadOnly, ModelAdmin):
    """Puts a labeller's own piles in the sidebar. It has no page for an assignment."""

    sidebar_icon = "visibility_off"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(queue_pages.piles)
        return [path("", view, name="analysis_assignment_changelist")]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("analysis.label_blind")
