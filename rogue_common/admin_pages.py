"""What the admin's custom pages share."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header

_CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def admin_page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    return TemplateResponse(request, template, admin.site.each_context(request) | context)


def download(name: str, content: bytes) -> HttpResponse:
    kind = _CONTENT_TYPES.get(name.rpartition(".")[2], "application/octet-stream")
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=kind, headers=headers)


def require(is_allowed: bool) -> None:
    if not is_allowed:
        raise PermissionDenied


def may_view(request: HttpRequest, model: str) -> bool:
    """As in Django's own pages, whoever may change a row may view it. `model` is app.name."""
    app, name = model.split(".")
    return any(request.user.has_perm(f"{app}.{may}_{name}") for may in ("view", "change"))


def row_to_view(model_admin: admin.ModelAdmin, request: HttpRequest, object_id: str) -> Any:
    require(model_admin.has_view_permission(request))
    if (row := model_admin.get_object(request, object_id)) is None:
        raise Http404
    return row


def selection(request: HttpRequest) -> list[tuple[str, str]]:
    """The hidden fields with which an action's own page posts the same rows back to the list."""
    names = ("action", "select_across", ACTION_CHECKBOX_NAME)
    return [(name, value) for name in names for value in request.POST.getlist(name)]
