from django.contrib import admin
from django.urls import path

from analysis.admin.labelling import agreement_pages, queue_pages

_staff = admin.site.admin_view
_BLIND, _RULING = {"adjudicating": False}, {"adjudicating": True}

urlpatterns = [
    path("admin/label/<uuid:pk>/", _staff(queue_pages.page), _BLIND, name="labelling-desk"),
    path("admin/label/<uuid:pk>/items/", _staff(queue_pages.items), _BLIND),
    path(
        "admin/adjudicate/<uuid:pk>/", _staff(queue_pages.page), _RULING, name="labelling-rulings"
    ),
    path("admin/adjudicate/<uuid:pk>/items/", _staff(queue_pages.items), _RULING),
    path(
        "admin/agreement/<slug:slug>/",
        _staff(agreement_pages.codebook_page),
        name="labelling-agreement",
    ),
]
