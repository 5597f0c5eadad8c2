"""The reasons on Pass as Human's ballots, to search and to sort by target."""

from typing import Any

from django.contrib import admin
from django.db.models import Case, F, OuterRef, QuerySet, Subquery, TextField, When
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.access import readable
from analysis.records.models import Reason
from games.models import Holder, Seat
from rogue_common.read_only import ReadOnly


class TargetFilter(admin.SimpleListFilter):
    title = parameter_name = "target"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        targets = model_admin.get_queryset(request).values_list("target", flat=True)
        return [(target, target) for target in targets.order_by("target").distinct()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(target=self.value()) if self.value() else queryset


def _who_holds(seat: str) -> Subquery:
    who = Case(
        When(holder=Holder.MODEL, then=F("model__name")),
        default=F("holder"),
        output_field=TextField(),
    )
    seats = Seat.objects.filter(session=OuterRef("session"), name=OuterRef(seat))
    return Subquery(seats.values_list(who))


@admin.register(Reason)
class ReasonAdmin(ReadOnly, ModelAdmin):
    sidebar_icon = "how_to_vote"
    show_full_result_count = False
    list_display = ["target", "voter", "p_ai", "reason", "game"]
    list_filter = [TargetFilter]
    search_fields = ["reason"]
    fields = ["seat", "accused", "confidence", "reason"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Reason]:
        games = readable(request.user).without_branches().filter(game="pass_as_human")
        given = Reason.objects.filter(session__in=games).exclude(reason="")
        held = given.annotate(target=_who_holds("accused"), voter=_who_holds("seat"))
        return held.order_by("target", "-pk")

    @display(ordering="target")
    def target(self, row: Any) -> str:
        return row.target

    @display(ordering="voter")
    def voter(self, row: Any) -> str:
        return row.voter

    @display(description="P(AI)", ordering="confidence")
    def p_ai(self, row: Reason) -> int | None:
        return row.confidence

    def game(self, row: Reason) -> str:
        address = reverse("admin:games_session_change", args=[row.session_id])
        return format_html('<a class="link" href="{}">Read</a>', address)
