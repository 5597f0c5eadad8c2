from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from unfold.admin import ModelAdmin
from unfold.decorators import display

from games.models import Session
from moderation import reviews, screen
from moderation.models import WAITING, Policy, Review, Standing, Term
from rogue_site.admin_pages import admin_page, require
from rogue_site.one_row import OneRowAdmin


class Unreviewed(admin.SimpleListFilter):
    title = "state"
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("waiting", "Waiting"), ("decided", "Decided")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "decided":
            return queryset.exclude(standing__in=WAITING)
        return queryset.filter(standing__in=WAITING) if self.value() else queryset


@admin.register(Review)
class ReviewAdmin(ModelAdmin):
    sidebar_icon = "flag"
    list_display = ["what", "state", "report_count", "flagged_for", "changed_at", "moderator"]
    list_filter = [Unreviewed]
    list_select_related = ["session", "scenario", "moderator"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        noticed = Review.objects.exclude(standing=Standing.CLEAR)
        return noticed.annotate(report_count=Count("reports"))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        may_decide = self.has_change_permission(request)
        require(may_decide if request.method == "POST" else self.has_view_permission(request))
        pk = int(object_id) if object_id.isdecimal() else 0
        review = get_object_or_404(self.get_queryset(request), pk=pk)
        if (decision := request.POST.get("decision")) in (Standing.APPROVED, Standing.REMOVED):
            reviews.decide(review, Standing(decision), request.user)  # type: ignore[arg-type]
            self.log_change(request, review, decision.capitalize())
            self.message_user(request, f"{review} is {decision}.")
            following = Review.objects.filter(standing__in=WAITING).last()
            if following:
                return redirect("admin:moderation_review_change", following.pk)
            return redirect("admin:moderation_review_changelist")
        context = {
            "opts": self.opts,
            "original": review,
            "title": self.what(review),
            "lines": _said(review),
            "rest": _everything_else(review.session),
            "may_decide": may_decide,
        }
        return admin_page(request, "admin/moderation/review.html", context)

    @display(description="what")
    def what(self, review: Review) -> str:
        return f"{'Game' if review.session_id else 'Case'}: {review}"

    @display(
        description="state",
        ordering="standing",
        label={Standing.HELD: "danger", Standing.REPORTED: "warning", Standing.APPROVED: "success"},
    )
    def state(self, review: Review) -> tuple[str, str]:
        return review.standing, review.get_standing_display()

    @display(description="reports", ordering="report_count")
    def report_count(self, review: Any) -> int:
        return review.report_count


def _said(review: Review) -> list[tuple[str, str]]:
    """Who wrote what. Of a game that is not yet revealed, only what was said to someone."""
    if not (session := review.session):
        return [("", screen.text_of(reviews.content_of(review.subject)))]
    said = session.turns.exclude(seat="").exclude(text="")
    if not session.revealed_at:
        said = said.exclude(audience=[])
    return [(turn.seat, turn.text) for turn in said]


def _everything_else(session: Session | None) -> list[tuple[str, str]]:
    """Briefs, thinking and settings, which are secret until the reveal."""
    if not (session and session.revealed_at):
        return []
    lines = [
        (t.seat or t.kind, screen.text_of(["" if t.seat else t.text, t.data, t.private]))
        for t in session.turns.all()
    ]
    return [*(line for line in lines if line[1]), ("settings", screen.text_of(session.settings))]


@admin.register(Term)
class TermAdmin(ModelAdmin):
    sidebar_icon = "block"
    list_display = ["text", "language", "minors_only"]
    list_filter = ["language", "minors_only"]
    search_fields = ["text"]


@admin.register(Policy)
class PolicyAdmin(OneRowAdmin):
    sidebar_icon = "shield"
    readonly_fields = ["in_use"]

    @display(description="now checked by")
    def in_use(self, policy: Policy) -> str:
        model = screen.current().model
        return f"The list of terms, and {model.endpoint}" if model else "The list of terms alone"
