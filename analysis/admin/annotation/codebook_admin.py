import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin, TabularInline
from unfold.decorators import display
from unfold.widgets import UnfoldBooleanWidget

from analysis.annotation import codebooks
from analysis.annotation.models import Code, Codebook
from analysis.records.labels import Rubric
from providers.text import storable
from rogue_common.admin_pages import admin_page, require
from scenarios.admin.fields import TidyText, prose

_CONFIRM = "Labels rest on this wording. If its meaning is the same, tick “Same meaning” and save."


class CodebookForm(forms.ModelForm):
    same_meaning = forms.BooleanField(
        required=False,
        widget=UnfoldBooleanWidget,
        help_text="Tick this to reword a codebook that is in use. History keeps the old wording.",
    )

    class Meta:
        field_classes = {"instructions": TidyText}
        widgets = {"instructions": prose(4)}

    def clean(self) -> None:
        confirmed = self.cleaned_data.get("same_meaning")
        if "instructions" in self.changed_data and self.instance.is_in_use and not confirmed:
            self.add_error("instructions", _CONFIRM)


class CodeForm(forms.ModelForm):
    class Meta:
        field_classes = {"description": TidyText}
        widgets = {"description": prose(2)}

    def clean(self) -> None:
        super().clean()
        if not self.instance.is_in_use:
            return
        if "name" in self.changed_data:
            self.add_error("name", "This code is in use, so it keeps its name. Add another.")
        if "description" in self.changed_data and not self.data.get("same_meaning"):
            self.add_error("description", _CONFIRM)


class CodeFormSet(TabularInline.formset):
    def clean(self) -> None:
        names = []
        for form in self.forms:
            sent = getattr(form, "cleaned_data", {})
            if sent.get("DELETE") and form.instance.is_in_use:
                name = form.initial["name"]
                raise forms.ValidationError(f"“{name}” is in use, so it cannot be deleted.")
            if sent.get("name") and not sent.get("DELETE"):
                names.append(codebooks.plain(sent["name"]))
        if len(set(names)) < len(names):
            raise forms.ValidationError("Two codes differ only in case, spaces or underscores.")
        # Last, as its own refusal would list every annotation that uses the code.
        super().clean()


class CodeInline(TabularInline):
    """A judge's options are fixed, since agreement with the judge rests on them."""

    model = Code
    form = CodeForm
    formset = CodeFormSet
    fields = ["name", "description", "order"]
    max_num = 200

    def get_extra(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> int:
        return 0 if obj else 3

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["name"] if obj and obj.rubric else []

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(f"analysis.{'change' if obj else 'add'}_codebook")

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj) and not (obj and obj.rubric)

    has_delete_permission = has_add_permission


@admin.register(Codebook)
class CodebookAdmin(ModelAdmin):
    sidebar_icon = "menu_book"
    form = CodebookForm
    inlines = [CodeInline]
    actions = None
    list_display = ["title", "slug", "options", "judge", "results"]
    list_before_template = "admin/annotation/codebook_tools.html"
    search_fields = ["title", "slug", "codes__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Codebook]:
        return Codebook.objects.prefetch_related("codes")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        fields = ["title", "slug", "instructions"]
        if obj and obj.rubric:
            fields.append("judge")
        if obj and obj.is_in_use and self.has_change_permission(request, obj):
            fields.append("same_meaning")
        return fields

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["judge", "slug"] if obj and obj.is_in_use else ["judge"]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["title"]}

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and obj.is_in_use)

    def construct_change_message(
        self, request: HttpRequest, form: Any, formsets: Any, add: bool = False
    ) -> Any:
        wordings = [(form, "instructions", "The instructions")]
        for code in (code for formset in formsets for code in formset.initial_forms):
            wordings.append((code, "description", f"The description of {code.initial['name']}"))
        earlier = [
            f"{what} read: “{changed.initial[field]}”"
            for changed, field, what in wordings
            if not add and field in changed.changed_data
        ]
        message = super().construct_change_message(request, form, formsets, add)
        if not earlier:
            return message
        usual = LogEntry(change_message=json.dumps(message)).get_change_message()
        return " ".join([usual, *earlier])

    @display(description="codes")
    def options(self, codebook: Codebook) -> str:
        return ", ".join(code.name for code in codebook.codes.all())[:120]

    @display(description="judge's question")
    def judge(self, codebook: Codebook) -> str:
        return f"{codebook.rubric}: {codebook.question}" if codebook.rubric else ""

    def results(self, codebook: Codebook) -> str:
        return format_html(
            '<a class="link" href="{}?codebook={}">Annotations</a> · '
            '<a class="link" href="{}">Agreement</a>',
            reverse("admin:analysis_annotation_changelist"),
            codebook.slug,
            reverse("labelling-agreement", args=[codebook.slug]),
        )


def from_rubric(request: HttpRequest) -> HttpResponse:
    require(request.user.has_perms(["analysis.add_codebook", "analysis.view_codebook"]))
    rubrics = Rubric.objects.current()
    if request.method == "POST":
        slug, _, name = storable(request.POST.get("question", "")).partition("/")
        try:
            codebook = codebooks.from_question(get_object_or_404(rubrics, slug=slug), name)
        except codebooks.NoFixedOptions as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"“{codebook}” is ready to use on any transcript.")
            return redirect("admin:analysis_codebook_change", codebook.pk)
    made = {(book.rubric, book.question): book for book in Codebook.objects.exclude(rubric="")}
    context = {
        "title": "A codebook from a judge's question",
        "opts": Codebook._meta,
        "questions": [
            {
                **question,
                "rubric": rubric.slug,
                "title": codebooks.title_of(rubric, question["name"]),
                "codebook": made.get((rubric.slug, question["name"])),
            }
            for rubric in rubrics
            for question in codebooks.fixed_questions(rubric)
        ],
    }
    return admin_page(request, "admin/annotation/from_rubric.html", context)
