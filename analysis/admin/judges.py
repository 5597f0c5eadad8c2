from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from unfold.admin import ModelAdmin
from unfold.decorators import display
from unfold.views import ChangeList

from analysis.admin.access import readable, readable_verdicts
from analysis.admin.rubric_form import FIELDSETS, NewRubricForm
from analysis.judges.own_rubrics import QUESTION_LENGTH, SCOPE
from analysis.judges.rubrics import revise, source_of
from analysis.measures.own import measures_in
from analysis.records.labels import Label, Rubric
from analysis.records.record import record_of
from rogue_common.admin_pages import admin_page, row_to_view
from rogue_common.read_only import ReadOnly
from scenarios.admin.fields import TidyText, prose


class NewestVersions(ChangeList):
    def get_queryset(self, request: HttpRequest, *args: Any, **kwargs: Any) -> QuerySet[Rubric]:
        return super().get_queryset(request, *args, **kwargs).current()


@admin.register(Rubric)
class RubricAdmin(ModelAdmin):
    """Saving adds a version, whichever one was opened. So saving an old one restores it."""

    sidebar_icon = "rule"
    add_fieldsets = FIELDSETS
    show_full_result_count = False
    list_display = ["title", "slug", "version", "shipped", "created_at"]
    search_fields = ["slug", "title", "instructions"]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return NewestVersions

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        may_edit = self.has_change_permission(request, obj)
        asked = [_field(question) for question in obj.questions] if may_edit else ["asked"]
        return ["versions", *["use"] * bool(obj.game), "title", "instructions", *asked]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["versions", "use", "asked"] if obj else []

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        if obj is None:
            return super().get_form(request, obj, **kwargs | {"form": NewRubricForm})
        fields = {
            _field(question): TidyText(
                label=f"Question “{question['name']}”",
                initial=question["text"],
                max_length=QUESTION_LENGTH,
                widget=prose(3 + question["text"].count("\n")),
                help_text=f"The options are fixed, as measures rest on them: {_options(question)}.",
            )
            for question in obj.questions
        }
        kwargs["form"] = type("RubricForm", (forms.ModelForm,), fields)
        kwargs["field_classes"] = {"instructions": TidyText}
        return super().get_form(request, obj, **kwargs)

    def newest_version(self, rubric: Rubric) -> Rubric:
        return Rubric.objects.current().get(slug=rubric.slug)

    def save_model(self, request: HttpRequest, obj: Rubric, form: Any, change: bool) -> None:
        if not change:
            obj.author_id = request.user.pk
            obj.save()
            return
        questions = [{**q, "text": form.cleaned_data[_field(q)]} for q in obj.questions]
        wording = {"title": obj.title, "instructions": obj.instructions, "questions": questions}
        scope = {name: getattr(obj, name) for name in SCOPE}
        newest = revise(obj.slug, wording | scope, author=request.user)
        obj.pk, obj.version = newest.pk, newest.version

    @display(description="versions")
    def versions(self, rubric: Rubric) -> str:
        rows = Rubric.objects.filter(slug=rubric.slug)
        listed = format_html_join(
            "",
            '<li><a class="link" href="{}">{}</a>{}: {}, {}. Verdicts: {}.</li>',
            (
                (
                    reverse("admin:analysis_rubric_change", args=[row.pk]),
                    row,
                    " (shown here)" if row.pk == rubric.pk else "",
                    "shipped" if row.shipped else row.author or ("own" if row.game else "edited"),
                    f"{row.created_at:%Y-%m-%d}",
                    row.labels.count(),
                )
                for row in rows.select_related("author")
            ),
        )
        note = "Saving a change adds a version. Earlier verdicts keep theirs."
        return format_html('<ul>{}</ul><p class="quiet">{}</p>', listed, note)

    @display(description="use")
    def use(self, rubric: Rubric) -> str:
        return format_html(
            'It judges {} of {}{}. In a plan, write <code>rubrics = ["{}"]</code>. '
            "Its measures: {}.",
            f"each {' or '.join(rubric.kinds)}" if rubric.kinds else "each move with words",
            rubric.game,
            ", with the thinking behind it" * rubric.reads_thinking,
            rubric.slug,
            ", ".join(each.name for each in measures_in(rubric.game, [], [rubric])),
        )

    @display(description="questions")
    def asked(self, rubric: Rubric) -> str:
        parts = ((q["name"], q["text"], _options(q)) for q in rubric.questions)
        return format_html_join("", "<p><strong>{}</strong>: {} ({})</p>", parts)


def _field(question: dict[str, Any]) -> str:
    return f"question_{question['name']}"


def _options(question: dict[str, Any]) -> str:
    options = question["options"]
    return "nobody, or a player's name" if options == "names" else ", ".join(options)


@admin.register(Label)
class LabelAdmin(ReadOnly, ModelAdmin):
    sidebar_icon = "gavel"
    show_full_result_count = False
    list_display = ["rubric", "session", "key", "verdict", "quoted", "model", "flag"]
    list_filter = ["rubric", "model", "unscored", "unblinded"]
    list_select_related = ["rubric", "session", "model"]
    search_fields = ["reason", "evidence"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Label]:
        return readable_verdicts(request.user).filter(session__in=readable(request.user))

    def verdict(self, label: Label) -> str:
        if label.unscored:
            return f"unscored: {label.unscored.replace('_', ' ')}"
        if len(label.answers) == 1:
            return ", ".join(label.answers.values())
        found = [name.replace("_", " ") for name, said in label.answers.items() if said == "yes"]
        return ", ".join(found) or "none"

    def flag(self, label: Label) -> str:
        return "unblinded" if label.unblinded else ""

    @display(description="evidence")
    def quoted(self, label: Label) -> str:
        return " … ".join(dict.fromkeys(label.evidence.values()))[:160]

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kw: Any
    ) -> HttpResponse:
        label = row_to_view(self, request, object_id)
        record = record_of(label.session_id)
        source = source_of(label.rubric, record.game)
        item = next((item for item in source.items_of(record) if item.key == label.key), None)
        context = {
            "opts": self.opts,
            "original": label,
            "title": label.rubric.title,
            "label": label,
            "exhibit": item and source.exhibit(record, item),
            "findings": [
                (question, label.answers[question["name"]], label.evidence.get(question["name"]))
                for question in label.rubric.questions
                if question["name"] in label.answers
            ],
        }
        return admin_page(request, "admin/analysis/label/verdict.html", context)
