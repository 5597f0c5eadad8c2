from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from unfold.admin import ModelAdmin
from unfold.decorators import display

from games.models import Session, Status
from moderation import reviews, screen
from moderation.models import WAITING, Policy, Review, Standing, Term
from rogue_common.admin_pages import admin_page, require
from rogue_common.one_row import OneRowAdmin
from scenarios.models import Scenario


class Unreviewed(admin.SimpleListFilter):
    title = "state"
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("waiting", "Waiting"), ("decided", "Decided")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "decided":
            return queryset.exclude(pk__in=Review.objects.waiting())
        return queryset.filter(pk__in=Review.objects.waiting()) if self.value() else queryset


class DecisionForm(forms.Form):
    """The page's buttons, so that a second moderator is told of the first one's decision."""

    decision = forms.ChoiceField(label="Decision", choices=Standing.choices)


@admin.register(Review)
class ReviewAdmin(ModelAdmin):
    sidebar_icon = "flag"
    list_display = ["what", "state", "report_count", "flagged_for", "changed_at", "moderator"]
    list_filter = [Unreviewed]
    list_select_related = ["session", "scenario", "moderator"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Review]:
        noticed = Review.objects.exclude(standing=Standing.CLEAR)
        is_waiting = Exists(Review.objects.waiting().filter(pk=OuterRef("pk")))
        return noticed.annotate(report_count=Count("reports"), is_waiting=is_waiting)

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
            self.message_user(request, f"{review} is {decision}. {_effect(review, decision)}")
            following = Review.objects.waiting().last()
            if following:
                return redirect("admin:moderation_review_change", following.pk)
            return redirect("admin:moderation_review_changelist")
        context = {
            "opts": self.opts,
            "original": review,
            "form": DecisionForm(initial={"decision": review.standing}),
            "title": self.what(review),
            "lines": _said(review),
            "rest": _everything_else(review.session),
            "may_decide": may_decide,
            "if_removed": _effect(review, Standing.REMOVED),
            "if_approved": _effect(review, Standing.APPROVED),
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
    def state(self, review: Any) -> tuple[str, str]:
        if review.is_waiting and review.standing not in WAITING:
            return Standing.REPORTED, f"{review.get_standing_display()}, and reported since"
        return review.standing, review.get_standing_display()

    @display(description="reports", ordering="report_count")
    def report_count(self, review: Any) -> int:
        return review.report_count


def _effect(review: Review, decision: str) -> str:
    case, game = review.scenario, review.session
    if decision == Standing.REMOVED:
        if case is None:
            ends = ", and it ends" if game and game.status == Status.PLAYING else ""
            return f"Only its own players can see it{ends}."
        hidden = "Only its maker can open it" if reviews.is_a_players(case) else "It is retired"
        return f"{hidden}. Games on it end, outside studies, and only their players can see them."
    if case and not Scenario.objects.playable().filter(pk=case.pk).exists():
        return "Its games can be shared, but the case stays retired until a curator publishes it."
    if game and Scenario.objects.hidden().filter(versions__sessions=game).exists():
        return "It stays hidden for as long as its case is."
    return "Those whom its people shared it with can see it. A new report comes back to this queue."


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
