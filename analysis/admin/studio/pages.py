from typing import Any

from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from rogue_common.admin_pages import admin_page


def studio_page(
    request: HttpRequest, template: str, about: Model, context: dict[str, Any]
) -> HttpResponse:
    """A page in the admin's frame, with `about` in its breadcrumbs."""
    can_change = request.user.has_perm("scenarios.change_scenario")
    frame = {"opts": about._meta, "original": about, "can_change": can_change}
    return admin_page(request, f"admin/analysis/{template}", frame | context)
