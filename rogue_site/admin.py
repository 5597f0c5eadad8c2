from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

import rogue_site.lockout  # noqa: F401

admin.site.index_title = "Overview"
admin.site.unregister([User, Group])


class ChangedBySuperusers:
    """Whoever may edit users or groups could make themselves a superuser, or take one over."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser


@admin.register(User)
class UserAdmin(ChangedBySuperusers, auth_admin.UserAdmin, ModelAdmin):
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    compressed_fields = False
    filter_horizontal = ("user_permissions",)
    readonly_fields = ("last_login", "date_joined")
    list_display = ("username", "email", "is_staff", "is_superuser", "last_login")
    add_fieldsets = (
        (None, {"fields": ("username", "password1", "password2")}),
        ("Access", {"fields": ("is_staff", "groups")}),
    )

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name != "groups":
            return super().formfield_for_manytomany(db_field, request, **kwargs)
        return db_field.formfield(widget=UnfoldAdminCheckboxSelectMultipleWidget)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        # Players have no accounts, so a new user is nearly always meant for the admin.
        return {"is_staff": True}


@admin.register(Group)
class GroupAdmin(ChangedBySuperusers, auth_admin.GroupAdmin, ModelAdmin):
    compressed_fields = False
