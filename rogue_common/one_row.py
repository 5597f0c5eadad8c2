from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from unfold.admin import ModelAdmin

from rogue_common.admin_pages import require
from rogue_common.read_only import Permanent


class OneRowAdmin(Permanent, ModelAdmin):
    """For settings that the site has one row of. Until it is saved, the defaults hold."""

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        return self.model.objects.first() or self.model(pk=1)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(self.has_view_permission(request))
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_change", 1)
