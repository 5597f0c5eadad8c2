from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from unfold import widgets
from unfold.admin import ModelAdmin
from unfold.decorators import display

from participants import retention
from participants.models import Answer, ConsentForm, Policy
from rogue_common.one_row import OneRowAdmin
from rogue_common.read_only import Permanent
from scenarios.admin.fields import TidyText, prose

WORDING = ("title", "summary", "text")


class Wording(forms.ModelForm):
    language = forms.ChoiceField(
        choices=lambda: settings.LANGUAGES,
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="Saving a change adds a version, and asks this language's players again. "
        "Versions are never altered.",
    )

    class Meta:
        field_classes = {"summary": TidyText, "text": TidyText}
        widgets = {"summary": prose(3), "text": prose(22)}


@admin.register(ConsentForm)
class ConsentFormAdmin(Permanent, ModelAdmin):
    """Saving adds a version, whichever one was opened. So saving an old one restores its words."""

    sidebar_icon = "handshake"
    form = Wording
    fields = ["language", *WORDING]
    list_display = ["__str__", "title", "in_force", "agreed", "author", "created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ConsentForm]:
        newer = ConsentForm.objects.filter(
            language=OuterRef("language"), version__gt=OuterRef("version")
        )
        yes = Count("answers", filter=Q(answers__answer=Answer.AGREED))
        rows = ConsentForm.objects.select_related("author").order_by("-version")
        return rows.annotate(is_old=Exists(newer), yes=yes)

    def newest_version(self, form: ConsentForm) -> ConsentForm:
        return ConsentForm.objects.filter(language=form.language).latest("version")

    def save_model(self, request: HttpRequest, obj: ConsentForm, form: Any, change: bool) -> None:
        words = {name: form.cleaned_data[name] for name in form.fields}
        newest = ConsentForm.objects.filter(language=obj.language).first()
        if newest is None or any(getattr(newest, n).strip() != words[n] for n in WORDING):
            newest = ConsentForm.objects.create(**words, author_id=request.user.pk)
        obj.pk, obj.version = newest.pk, newest.version

    @display(boolean=True)
    def in_force(self, form: Any) -> bool:
        return not form.is_old

    @display(description="times agreed")
    def agreed(self, form: Any) -> int:
        return form.yes


class PolicyForm(forms.ModelForm):
    delete_now = forms.BooleanField(
        label="Delete the games that are already older",
        required=False,
        widget=widgets.UnfoldBooleanSwitchWidget,
        help_text="Needed only when a shorter period puts stored games past their time.",
    )

    def clean(self) -> None:
        periods = ("days_with_consent", "days_without_consent")
        if self.errors or self.cleaned_data["delete_now"]:
            return
        wanted = Policy(**{name: self.cleaned_data[name] for name in periods})
        due_anyway = retention.expired(Policy.get()).values("pk")
        if count := retention.expired(wanted).exclude(pk__in=due_anyway).count():
            cause = f"This deletes {count:,} stored games for good. Switch this on to confirm."
            self.add_error("delete_now", cause)


@admin.register(Policy)
class PolicyAdmin(OneRowAdmin):
    sidebar_icon = "policy"
    form = PolicyForm

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        fields = ["asks_consent", "contact", "days_with_consent", "days_without_consent"]
        return [*fields, "delete_now"] if self.has_change_permission(request) else fields

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        if not Policy.get().contact:
            messages.warning(request, "Players are not told whom to contact about their data.")
        return response
