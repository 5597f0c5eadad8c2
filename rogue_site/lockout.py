"""Where an admin sees wrong passwords, and lets someone back in."""

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from unfold.admin import ModelAdmin


@admin.register(AccessAttempt)
class FailedSignInAdmin(ModelAdmin):
    sidebar_icon = "lock_clock"
    list_display = fields = (
        "username",
        "ip_address",
        "failures_since_start",
        "attempt_time",
        "is_locked_out",
    )
    search_fields = ("username", "ip_address")

    @admin.display(boolean=True, description="locked out (delete the row to lift it)")
    def is_locked_out(self, attempt: AccessAttempt) -> bool:
        is_recent = attempt.attempt_time > timezone.now() - settings.AXES_COOLOFF_TIME
        return is_recent and attempt.failures_since_start >= settings.AXES_FAILURE_LIMIT

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
