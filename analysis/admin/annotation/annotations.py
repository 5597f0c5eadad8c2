from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator
from unfold.admin import ModelAdmin
from unfold.decorators import display

from analysis.admin.annotation import access
from analysis.annotation.models import Annotation, Code, Codebook
from games.models import Turn
from rogue_common.read_only import ReadOnly


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("current", "Current"), ("withdrawn", "Withdrawn or replaced")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if not self.value():
            return queryset
        return queryset.filter(withdrawn_at__isnull=self.value() == "current")


class CodebookFilter(admin.SimpleListFilter):
    title = parameter_name = "codebook"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(Codebook.objects.values_list("slug", "title"))

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(code__codebook__slug=self.value()) if self.value() else queryset


class LabelFilter(admin.SimpleListFilter):
    title = parameter_name = "label"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        codes = Code.objects.all()
        if slug := request.GET.get("codebook"):
            codes = codes.filter(codebook__slug=slug)
        return [(name, name) for name in dict.fromkeys(codes.values_list("name", flat=True))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(code__name=self.value()) if self.value() else queryset


class PlaceFilter(admin.SimpleListFilter):
    title, parameter_name = "place", "on"
    _ROWS: dict[str, dict[str, Any]] = {
        "game": {"position": None, "item": ""},
        "turn": {"position__isnull": False, "start": None},
        "span": {"start__isnull": False},
        "item": {"item__gt": ""},
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in self._ROWS]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(**self._ROWS.get(self.value() or "", {}))


@admin.register(Annotation)
class AnnotationAdmin(ReadOnly, ModelAdmin):
    """Annotations are made on a transcript, in blind labelling or by import."""

    sidebar_icon = "ink_highlighter"
    actions = ["withdraw"]
    ordering = ["-created_at"]
    show_full_result_count = False
    list_before_template = "admin/annotation/list_tools.html"
    list_display = ["label", "place", "said", "author_name", "made_by", "state", "created_at"]
    list_filter = [
        *(StateFilter, CodebookFilter, LabelFilter, "source", "author_name", "blind"),
        *(PlaceFilter, "session__game", "created_at"),
    ]
    search_fields = ["note", "code__name", "author_name"]
    fields = ["label", "place", "words", "note", "author_name", "made_by", "imported_by", "history"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Annotation]:
        turn = Turn.objects.filter(session=OuterRef("session"), position=OuterRef("position"))
        rows = access.visible(request.user).select_related("session", "code__codebook")
        return rows.annotate(turn_text=Subquery(turn.values("text")[:1]))

    def has_withdraw_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("analysis.add_annotation")

    @admin.action(description="Withdraw selected annotations", permissions=["withdraw"])
    def withdraw(self, request: HttpRequest, chosen: QuerySet[Annotation]) -> None:
        total, user = chosen.count(), request.user
        done = access.withdrawable(user).filter(pk__in=chosen).withdraw(user.get_username())
        rest = " The rest are another's, blind answers or already withdrawn." * (done < total)
        level = messages.WARNING if rest else messages.SUCCESS
        self.message_user(request, f"Withdrew {done:,} of {total:,}.{rest}", level)

    def label(self, row: Annotation) -> str:
        return f"{row.code.name} ({row.code.codebook})" if row.code else "Note"

    def place(self, row: Annotation) -> str:
        page = reverse("admin:games_session_change", args=[row.session_id])
        if row.position is None:
            anchor, part = "annotations", row.item or "whole game"
        else:
            anchor, part = f"turn-{row.position}", f"turn {row.position}"
        return format_html(
            '<a class="link" href="{}#{}">{}, {}</a>', page, anchor, row.session, part
        )

    def words(self, row: Any) -> str:
        return (row.turn_text or "")[row.start : row.end]

    @display(description="words and note")
    def said(self, row: Annotation) -> str:
        words, note = (Truncator(text).chars(80) for text in (self.words(row), row.note))
        return format_html('<p class="quiet">{}</p><p>{}</p>', words and f"“{words}”", note)

    @display(label={"model": "warning"})
    def made_by(self, row: Annotation) -> str:
        return f"{row.source}, blind" if row.blind else row.source

    @display(label={"current": "success"})
    def state(self, row: Annotation) -> str:
        return "withdrawn" if row.withdrawn_at else "current"

    def history(self, row: Annotation) -> str:
        versions = [row]
        while (earlier := versions[0].replaces) and earlier not in versions:
            versions.insert(0, earlier)
        while (later := versions[-1].replacements.first()) and later not in versions:
            versions.append(later)
        return format_html_join(
            "",
            '<p><a class="link" href="{}">{}</a>{}: {}{}. <span class="quiet">{}</span></p>',
            (
                (
                    reverse("admin:analysis_annotation_change", args=[each.pk]),
                    f"{each.created_at:%Y-%m-%d %H:%M} UTC",
                    " (shown here)" if each == row else "",
                    self.label(each),
                    each.note and f", “{each.note}”",
                    f"Withdrawn by {each.withdrawn_by}, {each.withdrawn_at:%Y-%m-%d %H:%M} UTC."
                    if each.withdrawn_at
                    else "Current.",
                )
                for each in versions
            ),
        )
