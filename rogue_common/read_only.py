from typing import Any

from django.http import HttpRequest


class Permanent:
    """For the admin of a record that may be edited, but never added or deleted there."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Permanent):
    """For the admin of a record that may be read, but never added, edited or deleted there."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
