from typing import Any

from unfold.sites import UnfoldAdminSite

from rogue_site.conflicts.views import noticing_conflicts


class Site(UnfoldAdminSite):
    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(noticing_conflicts(view), cacheable)
