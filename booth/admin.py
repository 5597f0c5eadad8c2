from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from unfold.admin import ModelAdmin

from booth import kiosk
from booth.models import Dictation, Kiosk, Listener
from providers.speech import endpoint
from providers.speech.errors import SpeechUnavailable
from rogue_common.one_row import OneRowAdmin


@admin.register(Kiosk)
class KioskAdmin(ModelAdmin):
    sidebar_icon = "tablet"
    list_display = ["name", "language", "idle_seconds", "pairing_code"]
    fields = ["name", "language", "idle_seconds"]

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "GET" and self.has_view_permission(request):
            site = settings.ROGUE_SITE_URL or f"{request.scheme}://{request.get_host()}"
            self.message_user(
                request,
                f"On the tablet, open {site}{reverse('kiosk-pair')} and type its kiosk's pairing "
                f"code within {kiosk.PAIRING_MINUTES} minutes. Deleting the kiosk undoes that.",
            )
        return super().changelist_view(request, *args, **kwargs)

    def pairing_code(self, row: Kiosk) -> str:
        return kiosk.pairing_code(row)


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
