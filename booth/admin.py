from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.admin import ModelAdmin

from booth.kiosk import forget, make_kiosk
from booth.models import Dictation, Kiosk, Listener
from providers.speech import endpoint
from providers.speech.errors import SpeechUnavailable
from rogue_site.one_row import OneRowAdmin

ADDING = (
    "Do this on the booth's own tablet. Saving makes <strong>this browser</strong> a kiosk, signs "
    "you out and closes the admin to it. To undo that, delete the kiosk from another browser or a "
    "private window."
)


@admin.register(Kiosk)
class KioskAdmin(ModelAdmin):
    sidebar_icon = "tablet"
    list_display = ["name", "language", "idle_seconds"]

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return [(None, {"fields": self.list_display, "description": "" if obj else ADDING})]

    def response_add(self, request: HttpRequest, obj: Kiosk, *args: Any) -> HttpResponse:
        forget(request)
        response = redirect("kiosk")
        make_kiosk(response, obj)
        return response


class DictationForm(forms.ModelForm):
    def clean_listener(self) -> str:
        if self.cleaned_data["listener"] == Listener.ENDPOINT:
            try:
                endpoint.configured()
            except SpeechUnavailable as error:
                raise forms.ValidationError(str(error)) from None
        return self.cleaned_data["listener"]


@admin.register(Dictation)
class DictationAdmin(OneRowAdmin):
    sidebar_icon = "mic"
    form = DictationForm
