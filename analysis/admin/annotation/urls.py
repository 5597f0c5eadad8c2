from collections.abc import Callable

from django.contrib import admin
from django.http import HttpResponse
from django.urls import path

from analysis.admin.annotation import codebook_admin, panel, sheet_pages

_PAGES: list[tuple[str, Callable[..., HttpResponse], str]] = [
    ("games/<uuid:pk>/", panel.annotations, "panel"),
    ("import/", sheet_pages.upload, "import"),
    ("sheet/", sheet_pages.sheet, "sheet"),
    ("from-rubric/", codebook_admin.from_rubric, "from-rubric"),
]

urlpatterns = [
    path(f"admin/annotation/{route}", admin.site.admin_view(view), name=f"annotation-{name}")
    for route, view, name in _PAGES
]
